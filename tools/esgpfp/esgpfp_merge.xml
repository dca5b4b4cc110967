<tool id="esgpfp_merge" name="esgpfp merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the results of a split job</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #if not len($tables)
            @NO_PART@ &&
        #end if
        esgpfp-galaxy '$__tool_directory__/esgpfp_merge.xml' '$form'
            merge -o merged.tsv
            #for $table in $tables
                '$table'
            #end for
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="before_a_filter"/>
        <param name="tables" type="data" format="tabular" multiple="true" label="Predictions, summaries or hits" help="One kind at a time, usually a collection.">
            <expand macro="only_kinds">
                <expand macro="offer_predictions"/>
                <expand macro="offer_summary"/>
                <expand macro="offer_hits"/>
            </expand>
        </param>
    </inputs>
    <outputs>
        <data name="merged" format="tabular" metadata_source="tables" from_work_dir="merged.tsv" label="${tool.name} on ${on_string}">
            <actions>
                <expand macro="mark_as_result"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="tables" value="stored/predictions.tsv" ftype="tabular"/>
            <output name="merged" file="stored/predictions.tsv"/>
        </test>
        <test expect_exit_code="1" expect_failure="true">
            <param name="tables" value="stored/summary.tsv,stored/summary.tsv" ftype="tabular"/>
            <assert_stderr>
                <has_text text="give each part once"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins the tables that *esgpfp predict*, *search* or *score* made from the parts of *esgpfp split*. The result has
one heading, and the proteins in their first order. It needs every part, all made with the same
settings and reference.
    ]]></help>
    <expand macro="citations"/>
</tool>
