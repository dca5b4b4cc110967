<tool id="esgpfp_report" name="esgpfp report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of predictions, as a PDF</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_report.xml' '$form'
            report '$predictions' --hits '$hits' -r Reference -o report.pdf
            #for $protein in str($proteins or '').split()
                --protein='$protein'
            #end for
            #for $option in ('slim', 'fam', 'queries')
                #if $advanced[$option]
                    --$option '$advanced[$option]'
                #end if
            #end for
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="predictions_and_hits"/>
        <param name="proteins" type="text" value="" optional="true" label="Proteins to show in detail" help="Their ids, with spaces or commas between. If this is empty and there are ten proteins or fewer, all are shown.">
            <expand macro="plain_text" pattern="[ -~]*" message="Give ids on one line, with no accent."/>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="slim"/>
            <expand macro="fam" help="Only if the predictions were made with one of your own."/>
            <expand macro="imported_queries"/>
        </section>
    </inputs>
    <outputs>
        <data name="report" format="pdf" from_work_dir="report.pdf" label="${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="predictions" value="stored/predictions.tsv" ftype="tabular"/>
            <param name="hits" value="stored/hits.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <param name="proteins" value="A7UXE4,Q63RL5"/>
            <output name="report" ftype="pdf">
                <assert_contents>
                    <has_size min="20000"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="Wrote 8 pages"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws a report that you can read in Galaxy or pass on.

**For all proteins** it shows how many have confident terms, their main functions, those left without terms and
why, and a methods paragraph to cite.

**For each chosen protein** it shows the predicted terms on the GO graph, the hits that carry each term, where the
hits lie along the sequence, and a map of ESG's first and second levels. Use these pages to check a surprising term.
    ]]></help>
    <expand macro="citations"/>
</tool>
