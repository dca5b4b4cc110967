<tool id="esgpfp_search" name="esgpfp search" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a reference for homologs</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_search.xml' '$form'
            search '$queries' -r Reference -o hits.tsv
            @SEARCH_OPTIONS@
            @THREADS@
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="queries"/>
        <expand macro="reference"/>
        <expand macro="search_options"/>
    </inputs>
    <outputs>
        <expand macro="table" name="hits" columns="@HITS_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="queries" value="queries.fasta" ftype="fasta"/>
            <expand macro="test_reference"/>
            <section name="search">
                <param name="exclude_self" value="true"/>
            </section>
            <output name="hits">
                <assert_contents>
                    <has_text_matching expression="\n1\tA7UXE4\tQ2HAN0\t"/>
                    <has_text_matching expression="\n1\tA7UXE4\tA7UXE4\t" negate="true"/>
                    <has_text text="# exclude-self: yes"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the reference proteins that resemble each of yours. Searching is the slow step, so search once and then run
*esgpfp score* with as many methods as you like. *esgpfp predict* does both in one go.

**How to read the result**

Each row is one hit. At level 1 the query is your protein. At level 2 it is one of the reference proteins that
were hit; these rows are absent if the reference has stored neighbors. A protein with no hit has one row with an
empty subject. Do not sort or filter this table before scoring it.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1038/nbt.3988</citation>
    </expand>
</tool>
