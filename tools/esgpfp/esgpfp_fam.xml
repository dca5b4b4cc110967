<tool id="esgpfp_fam" name="esgpfp FAM" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of GO terms that occur together</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_fam.xml' '$form'
            fam -r Reference -o fam.tsv
            --min-probability $min_probability
            --min-count $advanced.min_count
            --pseudo-count $advanced.pseudo_count
            @THREADS@
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="reference"/>
        <param argument="--min-probability" type="float" min="0" max="1" value="0.1" label="Weakest association to keep"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--min-count" type="integer" min="1" value="1" label="Fewest proteins that must have both terms"/>
            <param argument="--pseudo-count" type="float" min="0" value="0.05" label="Pseudo-count" help="Larger values distrust rare terms more."/>
        </section>
    </inputs>
    <outputs>
        <expand macro="input_table" source="@REFERENCE_NAME@" name="fam" columns="given,term,probability,count,given_name,term_name"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_reference"/>
            <param name="min_probability" value="0.5"/>
            <output name="fam">
                <assert_contents>
                    <has_text_matching expression="GO:0003735\tGO:0006412\t0\.[5-9]\d+\t\d+\tstructural constituent of ribosome\ttranslation"/>
                    <has_text_matching expression="GO:\d+\t0\.[0-4]" negate="true"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Builds the Function Association Matrix (FAM) of a reference: for each two GO terms, how often a protein that has
the first also has the second. PFP and ESG can use it to predict terms that no hit has. Every reference already
holds the FAM with the default settings, so run this to read it or to change them.

**How to read the result**

*probability* is the chance of *term* in a protein that has *given*, and *count* is the number of proteins with both.
    ]]></help>
    <expand macro="citations"/>
</tool>
