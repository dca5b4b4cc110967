<tool id="esgpfp_score" name="esgpfp score" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>hits by consensus, ESG, PFP or another method</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        @LINK_ADDED_TERMS@
        esgpfp-galaxy '$__tool_directory__/esgpfp_score.xml' '$form'
            score '$hits' -r Reference -o predictions.tsv --summary summary.tsv
            #if $imported.queries
                --queries '$imported.queries'
            #end if
            @SCORE_OPTIONS@
            @THREADS@
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="before_a_filter"/>
        <param name="hits" type="data" format="tabular,tabular.gz,txt" label="Hits" help="From 'esgpfp search', or a 12-column table from BLAST, PSI-BLAST, DIAMOND or MMseqs2. If yours is not offered, drag it here from the history.">
            <expand macro="only_kinds">
                <expand macro="offer_hits"/>
                <filter type="add_value" value="[]"/>
            </expand>
        </param>
        <expand macro="reference"/>
        <expand macro="score_options"/>
        <section name="imported" title="Hits from another program" expanded="false">
            <expand macro="imported_queries" help="So that the summary also lists those with no hit."/>
        </section>
        <expand macro="columns"/>
    </inputs>
    <outputs>
        <expand macro="table" name="predictions" columns="@PREDICTIONS_COLUMNS@" note=" (@METHOD@)"/>
        <expand macro="table" name="summary" columns="@SUMMARY_COLUMNS@" note=" (@METHOD@)"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="hits" value="stored/hits.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <conditional name="scoring">
                <param name="method" value="pfp"/>
                <section name="options">
                    <param name="no_fam" value="true"/>
                    <param name="parent_transfer" value="true"/>
                </section>
            </conditional>
            <section name="limits">
                <param name="top_k" value="10"/>
            </section>
            <output name="predictions">
                <assert_contents>
                    <has_text text="# fam: none"/>
                    <has_text text="# parent-transfer: yes"/>
                    <has_text_matching expression="A7UXE4\tGO:0003723\t1\.0000"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="hits" value="stored/hits.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <conditional name="scoring">
                <param name="method" value="vote"/>
                <section name="options">
                    <param name="vote_weight" value="identity"/>
                    <param name="use_hits" value="5"/>
                </section>
            </conditional>
            <output name="predictions">
                <assert_contents>
                    <has_text text="# vote-weight: identity"/>
                    <has_text text="# use-hits: 5"/>
                </assert_contents>
            </output>
            <output name="summary">
                <assert_contents>
                    <has_text_matching expression="A7UXE4\tannotated\thigh"/>
                </assert_contents>
            </output>
        </test>
        <test expect_exit_code="1" expect_failure="true">
            <param name="hits" value="stored/predictions.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <assert_stderr>
                <has_text text="this looks like an esgpfp predictions table"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the hits of *esgpfp search* into GO terms. It also takes the hits of another program, if that searched the
reference's own proteins; ESG then uses one level, and the blend cannot be used.

@HELP_PREDICTIONS@
    ]]></help>
    <expand macro="citations"/>
</tool>
