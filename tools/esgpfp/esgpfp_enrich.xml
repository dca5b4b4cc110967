<tool id="esgpfp_enrich" name="esgpfp enrich" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>GO terms in a list of genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_enrich.xml' '$form'
            enrich '$predictions' -r Reference --study '$study' -o enriched.tsv --plot 'figure.$plot'
            #if $summary
                --summary '$summary'
            #end if
            #if $population
                --population '$population'
            #end if
            #if $genes
                --genes '$genes'
            #end if
            @COLUMNS_OF_TABLES@
            --confidence '$confidence'
            --fdr $fdr &&
        mv 'figure.$plot' figure
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="predictions"/>
        <expand macro="summary" help="With it, the population also counts the proteins that got no term."/>
        <expand macro="reference"/>
        <param argument="--study" type="data" format="txt,tabular,csv" label="Genes of interest" help="One id a line, or the first column of a table.">
            <expand macro="only_own_tables"/>
        </param>
        <param argument="--population" type="data" format="txt,tabular,csv" optional="true" label="All genes that were measured" help="By default every protein.">
            <expand macro="only_own_tables"/>
        </param>
        <expand macro="genes"/>
        <expand macro="confidence"/>
        <param argument="--fdr" type="float" min="0.000001" max="1" value="0.05" label="The figure shows terms up to this false discovery rate"/>
        <param argument="--plot" type="select" label="Format of the figure">
            <option value="pdf">PDF</option>
            <option value="png">PNG</option>
        </param>
        <expand macro="columns"/>
    </inputs>
    <outputs>
        <expand macro="table" name="enriched" columns="term,name,aspect,study_count,study_size,population_count,population_size,fold_enrichment,p_value,fdr,genes"/>
        <data name="figure" format="pdf" from_work_dir="figure" label="${tool.name} on ${on_string}: figure">
            <change_format>
                <when input="plot" value="png" format="png"/>
            </change_format>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="predictions" value="stored/predictions.tsv" ftype="tabular"/>
            <param name="summary" value="stored/summary.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <param name="study" value="study.txt" ftype="txt"/>
            <param name="fdr" value="1"/>
            <output name="enriched">
                <assert_contents>
                    <has_text_matching expression="GO:0006412\ttranslation\tBPO\t1\t1\t1\t6\t6\t0.166667\t"/>
                </assert_contents>
            </output>
            <output name="figure" ftype="pdf">
                <assert_contents>
                    <has_size min="10000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the GO terms that are more common in your genes of interest than in all that you measured. It runs goatools on
the confident terms and their ancestors, by *is_a* and *part_of*: Fisher's exact test, with Benjamini and Hochberg's
correction.

The table has every over-represented term, the most significant first; use those with a small *fdr*. The figure shows
the leading ones, without terms that are very general or that repeat another.

If your lists name genes and not proteins, also give the gene models or a table of protein and gene.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1038/s41598-018-28948-z</citation>
    </expand>
</tool>
