<tool id="esgpfp_export" name="esgpfp export" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>predictions into GFF3, for enrichment or for CAFA</description>
    <macros>
        <import>macros.xml</import>
        <xml name="enrichment_options">
            <expand macro="confidence"/>
            <param argument="--terms" type="select" label="Ancestors">
                <option value="usual">As this format's readers need</option>
                <option value="ancestors">Add them</option>
                <option value="specific">Write the most specific terms only</option>
            </param>
            <expand macro="genes"/>
        </xml>
        <xml name="max_terms">
            <param argument="--max-terms" type="integer" min="1" max="1500" value="1500" label="Most terms for each target"/>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #set $file = '%s.zip' % $target.author if $target.format == 'cafa' else 'exported'
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_export.xml' '$form'
            export '$predictions' -r Reference -o '$file' --format '$target.format'
            #if $target.format == 'cafa'
                --model $target.model
                --cafa-round $target.cafa_round
                #if $target.keywords
                    --keywords='$target.keywords'
                #end if
                #if $target.taxa
                    --taxa '$target.taxa'
                #end if
            #else if $target.format == 'gff3'
                --confidence '$target.confidence'
                #if $target.gff
                    --gff '$target.gff'
                #else if $target.called and $target.called.get_size() > 0
                    --gff '$target.called'
                #else
                    --protein-features
                #end if
            #else if $target.format != 'kaggle'
                --confidence '$target.confidence'
                #if $target.terms != 'usual'
                    --terms '$target.terms'
                #end if
                #if $target.genes
                    --genes '$target.genes'
                #end if
            #end if
            #if $target.format in ('cafa', 'kaggle')
                --max-terms $target.max_terms
            #end if
            #if $target.format == 'slim' and $target.slim
                --slim '$target.slim'
            #end if
            @COLUMNS_OF_TABLES@
            #if $summary
                --summary '$summary'
            #end if
            #if $target.format == 'gaf' and str($target.taxon)
                --taxon $target.taxon
            #end if
        #if $target.format == 'cafa'
            ## Galaxy downloads a directory as a zip of its files, under the dataset's own name. Any other download
            ## is named Galaxy1-[...], which the organisers refuse.
            && python3 -m zipfile -e '$file' '$exported.extra_files_path'
            && mv '$file' exported
            && echo 'To get $file, use the disk button below. Do not rename this dataset.'
        #end if
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="predictions"/>
        <expand macro="summary" help="For product names, gene symbols and EC numbers in GFF3, GAF and reactions."/>
        <expand macro="reference"/>
        <conditional name="target">
            <param argument="--format" type="select" label="Format">
                <option value="pairs" selected="true">Gene and term pairs, for goseq and GOEnrichment</option>
                <option value="gff3">Gene models with names and terms (GFF3 or GTF)</option>
                <option value="slim">GO slim categories, with counts</option>
                <option value="reactions">EC numbers, and Rhea, MetaCyc and KEGG reactions</option>
                <option value="clusterprofiler">Term and gene pairs, for clusterProfiler</option>
                <option value="topgo">topGO</option>
                <option value="gmt">GMT, for g:Profiler</option>
                <option value="gaf">GAF 2.2</option>
                <option value="cafa">CAFA 1-4 submission</option>
                <option value="kaggle">CAFA 5 or 6 (Kaggle) submission</option>
            </param>
            <when value="pairs">
                <expand macro="enrichment_options"/>
            </when>
            <when value="gff3">
                <param argument="--gff" type="data" format="gff3,gff,gtf" optional="true" label="Your gene models" help="The file that the proteins came from. With no gene models, each protein gets a feature of its own."/>
                <param name="called" type="data" format="gff3" optional="true" label="Or the genes that 'esgpfp predict' called"/>
                <expand macro="confidence"/>
            </when>
            <when value="slim">
                <expand macro="enrichment_options"/>
                <expand macro="slim"/>
            </when>
            <when value="reactions">
                <expand macro="enrichment_options"/>
            </when>
            <when value="clusterprofiler">
                <expand macro="enrichment_options"/>
            </when>
            <when value="topgo">
                <expand macro="enrichment_options"/>
            </when>
            <when value="gmt">
                <expand macro="enrichment_options"/>
            </when>
            <when value="gaf">
                <expand macro="enrichment_options"/>
                <param argument="--taxon" type="integer" min="1" optional="true" label="The organism's NCBI taxon id"/>
            </when>
            <when value="cafa">
                <param argument="--author" type="text" value="esgpfp" label="Team">
                    <expand macro="plain_text" pattern="[A-Za-z0-9]+" message="Use letters and digits only, as CAFA requires."/>
                </param>
                <param argument="--model" type="integer" min="1" max="3" value="1" label="Model number"/>
                <param argument="--taxa" type="data" format="tabular,csv,tsv" optional="true" label="Table of target and taxon" help="Only for ids that do not show their taxon.">
                    <expand macro="only_own_tables"/>
                </param>
                <param argument="--cafa-round" type="integer" min="1" max="4" value="4" label="CAFA round" help="It decides the names of the files, and which taxa are allowed."/>
                <param argument="--keywords" type="text" value="" optional="true" label="Keywords" help="From the organisers' list, with commas between. Leave empty for those that describe the method.">
                    <expand macro="plain_text" pattern="[A-Za-z ,.-]*" message="Give keywords with commas between."/>
                </param>
                <expand macro="max_terms"/>
            </when>
            <when value="kaggle">
                <expand macro="max_terms"/>
            </when>
        </conditional>
        <expand macro="columns"/>
    </inputs>
    <outputs>
        <data name="exported" format="tabular" from_work_dir="exported" label="#echo $target.author if $target.format == 'cafa' else '%s on %s: %s' % ($tool.name, $on_string, $target.format)#">
            <change_format>
                <when input="target.format" value="cafa" format="directory"/>
                <when input="target.format" value="gff3" format="gff3"/>
            </change_format>
            <actions>
                <conditional name="target.format">
                    <when value="pairs">
                        <action name="column_names" type="metadata" default="gene,term"/>
                        <expand macro="mark_as_result"/>
                    </when>
                </conditional>
            </actions>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="predictions" value="stored/predictions.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <output name="exported" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="^gene\tterm\n"/>
                    <has_text_matching expression="A7UXE4\tGO:0003723\n"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="predictions" value="Lab_1_9606_go.txt" ftype="tabular"/>
            <expand macro="test_reference"/>
            <conditional name="target">
                <param name="format" value="cafa"/>
                <param name="author" value="Team7"/>
                <param name="model" value="2"/>
                <param name="keywords" value="homolog, machine learning"/>
            </conditional>
            <output name="exported" ftype="directory">
                <extra_files name="Team7_2_9606_go.txt">
                    <assert_contents>
                        <has_text_matching expression="^AUTHOR Team7\nMODEL 2\nKEYWORDS homolog, machine learning"/>
                        <has_text_matching expression="T96060000001\tGO:0003723\t0\.95\n"/>
                    </assert_contents>
                </extra_files>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes predictions in the form that the next program needs.

**Gene models** get each protein's product, gene symbol, EC numbers and terms. Nothing else in them changes, and a GTF
file stays GTF.

**For an enrichment test**, only confident terms are written, since terms that rest on weak hits would bias the
test. Pairs and GMT include each term's ancestors; topGO and GAF have the most specific terms only, because their
readers add the ancestors. If your gene lists name genes and not proteins, give a table of protein and gene: a gene
then gets the terms of all its isoforms.

**For CAFA**, all terms are written, with scores rounded as the rules ask and at most 1,500 terms a target. For rounds
1 to 4 the result is named after your team, and has a file for each taxon. Click its name and then the **Download**
button, the disk at its lower left, to get the zip to submit. Do not rename it, since the zip takes its name.
    ]]></help>
    <expand macro="citations"/>
</tool>
