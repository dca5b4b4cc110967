<tool id="esgpfp_benchmark" name="esgpfp benchmark" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a fair test set from annotated proteins</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        esgpfp-galaxy '$__tool_directory__/esgpfp_benchmark.xml' '$form'
            benchmark -o results
            @SOURCE_FILES@
            #if $taxonomy
                --taxonomy '$taxonomy'
            #end if
            #if $design.kind == 'holdout'
                #if str($design.per_species)
                    --per-species $design.per_species
                #end if
                --seed $design.seed
                $design.require_hit
                #for $clade in str($design.hold_out or '').split(',')
                    #if $clade.strip()
                        --hold-out='$clade.strip()'
                    #end if
                #end for
                #if str($design.max_identity)
                    --max-identity $design.max_identity
                #end if
            #else if $design.kind == 'date'
                --date '$design.date'
            #else
                --later '$design.later'
            #end if
            #if $advanced.evidence != 'usual'
                --evidence '$advanced.evidence'
            #end if
            #for $taxon in str($advanced.species or '').split()
                --species '$taxon'
            #end for
            @COLUMNS_OF_TABLES@
            @THREADS@
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="source_files"/>
        <expand macro="taxonomy"/>
        <conditional name="design">
            <param name="kind" type="select" label="How to choose the targets">
                <option value="holdout">At random (a hold-out)</option>
                <option value="date">By time: a date in the GAF file</option>
                <option value="releases">By time: a later release of the annotations</option>
            </param>
            <when value="holdout">
                <param argument="--per-species" type="integer" min="1" optional="true" label="Targets for each species" help="Leave empty for 200, and at most a fifth of all proteins."/>
                <param argument="--hold-out" type="text" value="" optional="true" label="Clades to hold out whole" help="Names or NCBI ids with commas between, such as Bacillus. They leave the reference and give the targets, as if they were new genomes. This needs the taxonomy or a UniProt flat file.">
                    <expand macro="plain_text" pattern="[A-Za-z0-9 .,:()/_-]*" message="Give names or ids with commas between."/>
                </param>
                <param argument="--require-hit" type="boolean" truevalue="--require-hit" falsevalue="" checked="false" label="Only proteins with an annotated hit" help="With an E-value below 0.01, as in the ESG paper."/>
                <param argument="--max-identity" type="float" min="0" max="1" optional="true" label="Only proteins with no hit above this identity" help="From 0 to 1. For a test of remote homology."/>
                <expand macro="seed"/>
            </when>
            <when value="date">
                <param argument="--date" type="text" optional="false" label="Last day of the reference" help="As YYYY-MM-DD. What was annotated after it is the truth.">
                    <expand macro="plain_text" pattern="[0-9]{4}-[0-9]{2}-[0-9]{2}" message="Give a date like 2014-01-20."/>
                </param>
            </when>
            <when value="releases">
                <expand macro="annotations" name="later" label="Later annotations"/>
            </when>
        </conditional>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="evidence" label="Annotations that count as truth">
                <option value="usual">All in a hold-out, experimental in a time split</option>
            </expand>
            <param argument="--species" type="text" value="" optional="true" label="Species" help="NCBI taxon ids, with spaces between. By default all.">
                <expand macro="plain_text" pattern="[0-9 ]*" message="Give numbers with spaces between."/>
            </param>
        </section>
        <expand macro="columns"/>
    </inputs>
    <outputs>
        <data name="targets" format="fasta" from_work_dir="results/targets.fasta" label="${tool.name} on ${on_string}: targets"/>
        <expand macro="input_table" name="truth" columns="protein,term" folder="results"/>
        <expand macro="input_table" name="species" columns="protein,taxon" folder="results"/>
        <data name="reference_sequences" format="fasta" from_work_dir="results/reference_sequences.fasta" label="${tool.name} on ${on_string}: reference_sequences"/>
        <expand macro="input_table" name="reference_annotations" columns="protein,term,evidence,taxon" folder="results"/>
        <expand macro="input_table" name="truth_limited" columns="protein,term" folder="results">
            <filter>design['kind'] != 'holdout'</filter>
        </expand>
        <expand macro="input_table" name="truth_partial" columns="protein,term" folder="results">
            <filter>design['kind'] != 'holdout'</filter>
        </expand>
        <expand macro="input_table" name="known" columns="protein,term" folder="results">
            <filter>design['kind'] != 'holdout'</filter>
        </expand>
        <expand macro="input_table" name="knowledge" columns="protein,aspect,knowledge" folder="results">
            <filter>design['kind'] != 'holdout'</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="9">
            <param name="sequences" value="queries.fasta" ftype="fasta"/>
            <param name="annotations" value="dated.gaf" ftype="tabular"/>
            <param name="ontology" value="go.obo.gz" ftype="obo"/>
            <conditional name="design">
                <param name="kind" value="date"/>
                <param name="date" value="2012-06-30"/>
            </conditional>
            <output name="truth">
                <assert_contents>
                    <has_text_matching expression="A7UXE4\tGO:0003723"/>
                </assert_contents>
            </output>
            <output name="reference_annotations">
                <assert_contents>
                    <not_has_text text="A7UXE4"/>
                </assert_contents>
            </output>
            <output name="knowledge">
                <assert_contents>
                    <has_text_matching expression="A7UXE4\t[A-Z]+\tno\n"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Divides annotated proteins into targets, their true terms, and the rest, from which you build a reference that has
not seen the answers.

A **hold-out** takes proteins at random, and removes them and their identical copies from the reference.

A **time split** works as CAFA does: the reference has what was known at one time, and the truth is what
experiments showed later. *truth* has the proteins of which no experiment was known before; *truth_limited* those
with none in that aspect; and *truth_partial* those that gained terms in an aspect. Evaluate the last with *known*
as the terms known beforehand.

**What next**

Run *esgpfp build* on the two reference datasets, *esgpfp predict* on the targets, and *esgpfp evaluate* with the
truth.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1186/s13059-016-1037-6</citation>
    </expand>
</tool>
