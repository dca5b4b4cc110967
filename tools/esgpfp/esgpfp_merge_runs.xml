<tool id="esgpfp_merge_runs" name="esgpfp merge runs" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of predict, all three tables at once</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #if not len($runs)
            @NO_PART@ &&
        #end if
        #for $number, $run in enumerate($runs, 1)
            mkdir part_$number && tar -xf '$run' -C part_$number summary.tsv predictions.tsv hits.tsv &&
        #end for
        esgpfp-galaxy '$__tool_directory__/esgpfp_merge_runs.xml' '$form'
            merge -o results
            #for $number in range(1, len($runs) + 1)
                part_$number
            #end for
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="runs" type="data" format="tar" multiple="true" label="Packed results" help="From 'esgpfp predict', usually a collection."/>
    </inputs>
    <outputs>
        <expand macro="table" name="hits" columns="@HITS_COLUMNS@" folder="results"/>
        <expand macro="table" name="predictions" columns="@PREDICTIONS_COLUMNS@" folder="results"/>
        <expand macro="table" name="summary" columns="@SUMMARY_COLUMNS@" folder="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="runs" value="version3/results.tar" ftype="tar"/>
            <output name="summary">
                <assert_contents>
                    <has_text text="annotated" n="6"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins the packed results that *esgpfp predict* made from the parts of *esgpfp split*, and gives the summary, the
predictions and the hits of the whole. It needs every part, all made with the same settings and reference.
    ]]></help>
    <expand macro="citations"/>
</tool>
