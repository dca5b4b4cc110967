<tool id="esgpfp_explain" name="esgpfp explain" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>why a protein got a term</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_explain.xml' '$form' --to '$explanation'
            explain --predictions '$predictions' --hits '$hits' -r Reference
            #for $option in ('fam', 'queries')
                #if $advanced[$option]
                    --$option '$advanced[$option]'
                #end if
            #end for
            -- '${protein or ""}' '${term or ""}'
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="predictions_and_hits"/>
        <param name="protein" type="text" value="" optional="true" label="Protein" help="Its id, as in the summary. Leave empty for the first.">
            <expand macro="plain_text" pattern=" *[!-~]* *" message="Give one id, with no accent."/>
        </param>
        <param name="term" type="text" value="" optional="true" label="GO term" help="Its name or id, as in the summary: RNA binding, or GO:0003723. Leave empty for the protein's best term in each aspect.">
            <expand macro="plain_text" pattern="[ -~]*" message="Give a name or an id, with no accent."/>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="fam" help="Only if the predictions were made with one of your own."/>
            <expand macro="imported_queries"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="text" name="explanation"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="predictions" value="stored/predictions.tsv" ftype="tabular"/>
            <param name="hits" value="stored/hits.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <param name="protein" value="A7UXE4"/>
            <param name="term" value="RNA binding"/>
            <output name="explanation">
                <assert_contents>
                    <has_text text="GO:0003723 RNA binding"/>
                    <has_text_matching expression="Q2HAN0 +1 .* has the term"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Lists the reference proteins behind one prediction. For ESG and PFP their contributions add up to the score, and
those that came by association (through the FAM) are marked. For consensus and the blend it also lists the main
evidence that the model saw. It gives the reason for the term's confidence, the organism included.
    ]]></help>
    <expand macro="citations"/>
</tool>
