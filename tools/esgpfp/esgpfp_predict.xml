<tool id="esgpfp_predict" name="esgpfp predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>names and GO terms for proteins</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        @LINK_ADDED_TERMS@
        esgpfp-galaxy '$__tool_directory__/esgpfp_predict.xml' '$form'
            predict '$queries' -r Reference -o results
            @SEARCH_OPTIONS@
            @SCORE_OPTIONS@
            @THREADS@ &&
        touch results/genes.gff3 results/proteins.faa
        #if $packed
            && tar -cf run.tar -C results summary.tsv predictions.tsv hits.tsv
        #end if
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="queries"/>
        <expand macro="reference"/>
        <expand macro="score_options"/>
        <expand macro="search_options"/>
        <param name="gene_calls" type="boolean" checked="false" label="Also output the called genes and their proteins" help="For contigs."/>
        <param name="packed" type="boolean" checked="false" label="Pack the results into one dataset" help="For the parts of a split job, which 'esgpfp merge runs' then joins."/>
        <expand macro="columns"/>
    </inputs>
    <outputs>
        <data name="genes" format="gff3" from_work_dir="results/genes.gff3" label="${tool.name} on ${on_string}: called genes">
            <filter>gene_calls</filter>
        </data>
        <data name="proteins" format="fasta" from_work_dir="results/proteins.faa" label="${tool.name} on ${on_string}: called proteins">
            <filter>gene_calls</filter>
        </data>
        <!-- When a job over a collection is run again, Galaxy 26.1 puts back only every second one of its outputs. -->
        <data name="run" format="tar" from_work_dir="run.tar" label="${tool.name} on ${on_string}: packed results">
            <filter>packed</filter>
        </data>
        <expand macro="table" name="hits" columns="@HITS_COLUMNS@" folder="results">
            <filter>not packed</filter>
        </expand>
        <expand macro="table" name="predictions" columns="@PREDICTIONS_COLUMNS@" folder="results" note=" (@METHOD@)">
            <filter>not packed</filter>
        </expand>
        <expand macro="table" name="summary" columns="@SUMMARY_COLUMNS@" folder="results" note=" (@METHOD@)">
            <filter>not packed</filter>
        </expand>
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
                    <has_text text="# method: consensus"/>
                    <has_text_matching expression="A7UXE4\tGO:0003723\t0\.[89]"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="5">
            <param name="queries" value="contigs.fasta" ftype="fasta"/>
            <expand macro="test_reference"/>
            <param name="add_terms" value="other_tool.tsv" ftype="tabular"/>
            <param name="gene_calls" value="true"/>
            <output name="summary">
                <assert_contents>
                    <has_text text="urease activity"/>
                </assert_contents>
            </output>
            <output name="predictions">
                <assert_contents>
                    <has_text_matching expression="contig_1\tGO:0005886\t.*\tother_tool\n"/>
                </assert_contents>
            </output>
            <output name="genes">
                <assert_contents>
                    <has_text text="ID=contig_1;"/>
                </assert_contents>
            </output>
        </test>
        <test expect_exit_code="1" expect_failure="true">
            <param name="queries" value="nucleotide.fasta" ftype="fasta"/>
            <expand macro="test_reference"/>
            <assert_stderr>
                <has_text text="Error: &quot;Sequences&quot; (nucleotide.fasta), line 1: 'gene' looks like nucleotide sequence, but neither coding sequences nor long contigs; translate it first"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Names each protein, and predicts what it does (molecular function), what it takes part in (biological process) and
where it is (cellular component), from the annotated proteins that it resembles.

**What to put in**

A reference, and one of these:

- proteins, such as the ``.faa`` file from Prodigal, Prokka, Bakta or BRAKER;
- coding sequences, which are translated;
- a prokaryote's contigs, whose genes are called with pyrodigal.

The organism is inferred from the hits, unless you name it.

@HELP_PREDICTIONS@
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1038/nbt.3988</citation>
    </expand>
</tool>
