<tool id="esgpfp_predict" name="esgpfp predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>GO terms for protein sequences</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        ln -s '$queries' sequences &&
        @LINK_REFERENCE@
        esgpfp predict sequences -r reference -o results
            @SEARCH_OPTIONS@
            @SCORE_OPTIONS@
            @THREADS@
    ]]></command>
    <inputs>
        <expand macro="queries"/>
        <expand macro="reference"/>
        <expand macro="score_options"/>
        <expand macro="search_options"/>
    </inputs>
    <outputs>
        <expand macro="table" name="summary" columns="@SUMMARY_COLUMNS@" folder="results"/>
        <expand macro="table" name="predictions" columns="@PREDICTIONS_COLUMNS@" folder="results"/>
        <expand macro="table" name="hits" columns="@HITS_COLUMNS@" folder="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="queries" value="queries.fasta" ftype="fasta"/>
            <expand macro="test_reference"/>
            <output name="summary">
                <assert_contents>
                    <has_text_matching expression="A7UXE4\tannotated\t"/>
                    <has_text text="RNA binding"/>
                </assert_contents>
            </output>
            <output name="predictions">
                <assert_contents>
                    <has_text text="# method: blend"/>
                    <has_text_matching expression="A7UXE4\tGO:0003723\t0\.[89]"/>
                </assert_contents>
            </output>
        </test>
        <test expect_exit_code="1" expect_failure="true">
            <param name="queries" value="nucleotide.fasta" ftype="fasta"/>
            <expand macro="test_reference"/>
            <assert_stderr>
                <has_text text="sequences, line 1: 'gene' looks like nucleotide sequence, not protein; translate it first"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Predicts what each protein does (molecular function), what it takes part in (biological process) and where it is
(cellular component), from the annotated proteins that it resembles.

**What to put in**

Protein sequences, such as the ``.faa`` file from Prodigal, Prokka or Bakta, and a reference. Name the organism if
you know it.

@HELP_PREDICTIONS@
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1038/nbt.3988</citation>
    </expand>
</tool>
