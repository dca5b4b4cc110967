<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">1</token>
    <token name="@PROFILE@">24.2</token>

    <xml name="requirements">
        <edam_operations>
            <edam_operation>operation_1777</edam_operation>
        </edam_operations>
        <!-- The package brings MMseqs2 and BLAST+, so that no pin here conflicts with its Python libraries. -->
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">esgpfp</requirement>
        </requirements>
        <required_files>
            <include type="glob" path="*.xml"/>
        </required_files>
        <!-- A job that a scheduler kills leaves no exit code, which Galaxy may take for success. -->
        <stdio>
            <regex match="\A(?![\s\S]*Done\.\s*\Z)" source="stderr" level="fatal" description="The job did not finish"/>
        </stdio>
        <version_command>esgpfp --version</version_command>
    </xml>
    <token name="@NO_PART@"><![CDATA[{ echo 'Error: no part has a result, since an earlier step failed; the first red dataset in the history says why' >&2; false; }]]></token>
    <token name="@DONE@"><![CDATA[&& echo Done. >&2]]></token>

    <!-- From this and the wrapper, esgpfp-galaxy learns what to call datasets and options in a message. -->
    <xml name="form">
        <configfiles>
            <inputs name="form" data_style="staging_path_and_source_path"/>
            <yield/>
        </configfiles>
    </xml>

    <xml name="citations">
        <citations>
            <citation type="doi">10.1093/bioinformatics/btp309</citation>
            <citation type="doi">10.1110/ps.062153506</citation>
            <yield/>
        </citations>
    </xml>

    <!-- The memory limit reaches esgpfp through GALAXY_MEMORY_MB. -->
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>

    <!-- Kinds of table. All have the datatype tabular, so a field tells them apart by their metadata. -->

    <token name="@HITS_COLUMNS@">level,query,subject,evalue,bitscore,identity,alignment_length,query_start,query_end,query_length,subject_length,index,identical,excluded,sequence,description,lists</token>
    <token name="@PREDICTIONS_COLUMNS@">protein,term,score,aspect,name,support,evalue,confidence,basis</token>
    <token name="@SUMMARY_COLUMNS@">protein,status,confidence,product,gene,ec,molecular_function,biological_process,cellular_component,terms,length,best_hit,best_hit_name,best_hit_organism,evalue,identity,molecular_function_confidence,biological_process_confidence,cellular_component_confidence,description,run</token>

    <!-- The values are the column names above, as Python prints a list. -->
    <xml name="offer_hits">
        <filter type="add_value" value="['level', 'query', 'subject', 'evalue', 'bitscore', 'identity', 'alignment_length', 'query_start', 'query_end', 'query_length', 'subject_length', 'index', 'identical', 'excluded', 'sequence', 'description', 'lists']"/>
        <!-- As earlier releases wrote them. -->
        <filter type="add_value" value="['level', 'query', 'subject', 'evalue', 'bitscore', 'identity', 'alignment_length', 'query_start', 'query_end', 'query_length', 'subject_length', 'index', 'identical', 'excluded', 'sequence', 'description']"/>
    </xml>
    <xml name="offer_predictions">
        <filter type="add_value" value="['protein', 'term', 'score', 'aspect', 'name', 'support', 'evalue', 'confidence', 'basis']"/>
    </xml>
    <xml name="offer_summary">
        <filter type="add_value" value="['protein', 'status', 'confidence', 'product', 'gene', 'ec', 'molecular_function', 'biological_process', 'cellular_component', 'terms', 'length', 'best_hit', 'best_hit_name', 'best_hit_organism', 'evalue', 'identity', 'molecular_function_confidence', 'biological_process_confidence', 'cellular_component_confidence', 'description', 'run']"/>
    </xml>
    <xml name="only_kinds">
        <options options_filter_attribute="metadata.column_names">
            <yield/>
        </options>
    </xml>

    <!-- To Galaxy, FASTA and our results are text and tables too, and a field can filter by one attribute only.
         FASTA has `sequences`, so results are given it as well, and what lacks it is the user's own. -->
    <xml name="mark_as_result">
        <action name="sequences" type="metadata" default="0"/>
    </xml>
    <xml name="only_own_tables">
        <options options_filter_attribute="metadata.sequences">
            <filter type="add_value" value="None"/>
        </options>
    </xml>

    <!-- Galaxy finds no default for a filtered field if that comes first in its form. -->
    <xml name="before_a_filter">
        <param name="placeholder" type="hidden" value="unused"/>
    </xml>

    <!-- Inputs -->

    <xml name="predictions">
        <expand macro="before_a_filter"/>
        <param name="predictions" type="data" format="tabular,tabular.gz" label="Predictions" help="From 'esgpfp predict', 'score' or 'merge'. If you uploaded them, drag them here from the history.">
            <expand macro="only_kinds">
                <expand macro="offer_predictions"/>
            </expand>
        </param>
    </xml>
    <xml name="queries">
        <param name="queries" type="data" format="fasta,fasta.gz" label="Sequences" help="FASTA of proteins, coding sequences or a prokaryote's contigs, with a different id for each."/>
    </xml>
    <xml name="genetic_code">
        <param argument="--genetic-code" type="integer" min="1" max="33" optional="true" label="Genetic code" help="For nucleotide sequences: NCBI's number. Leave empty for the standard one, or for 4 (Mycoplasma) where only that fits."/>
    </xml>
    <xml name="summary" token_help="">
        <param argument="--summary" type="data" format="tabular" optional="true" label="The summary of the same run" help="@HELP@">
            <expand macro="only_kinds">
                <expand macro="offer_summary"/>
            </expand>
        </param>
    </xml>
    <xml name="genes">
        <param argument="--genes" type="data" format="tabular,csv,tsv,gff3,gff,gtf,fasta" optional="true" label="Each protein's gene" help="To merge isoforms: a table of protein and gene, gene models, or Ensembl's or Trinity's protein FASTA."/>
    </xml>
    <xml name="confidence">
        <param argument="--confidence" type="select" label="Terms to use">
            <option value="medium">Medium and high confidence</option>
            <option value="high">High confidence</option>
            <option value="any">All, even weak ones</option>
        </param>
    </xml>

    <xml name="annotations" token_name="annotations" token_label="GO annotations" token_optional="false" token_help="A GAF or GPAD file, or a table of protein and GO term.">
        <param name="@NAME@" type="data" format="tabular,tabular.gz,csv,tsv,txt" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <expand macro="only_own_tables"/>
        </param>
    </xml>

    <xml name="slim">
        <param argument="--slim" type="data" format="obo,txt,tabular" optional="true" label="GO slim" help="By default the ontology's generic slim.">
            <expand macro="only_own_tables"/>
        </param>
    </xml>

    <xml name="source_files">
        <expand macro="before_a_filter"/>
        <param name="sequences" type="data" format="fasta,fasta.gz,txt" label="Annotated proteins" help="FASTA, or a UniProt flat file.">
            <options options_filter_attribute="extension">
                <filter type="add_value" value="fasta"/>
                <filter type="add_value" value="fasta.gz"/>
                <filter type="add_value" value="txt"/>
            </options>
        </param>
        <expand macro="annotations" optional="true" help="A GAF or GPAD file, or a table of protein and GO term. A UniProt flat file brings its own."/>
        <param name="ontology" type="data" format="obo" label="Gene Ontology" help="go-basic.obo, from the same time as the annotations."/>
    </xml>
    <token name="@SOURCE_FILES@"><![CDATA[
        --sequences '$sequences'
        --ontology '$ontology'
        #if $annotations
            --annotations '$annotations'
        #end if
    ]]></token>

    <!-- Not a conditional, since a workflow can set both fields but could not choose between them. -->
    <xml name="reference">
        <section name="reference" title="Reference" expanded="true">
            <param name="entry" type="select" label="Installed reference" help="Annotated proteins that this server has ready.">
                <options from_data_table="esgpfp_references">
                    <column name="value" index="0"/>
                    <column name="name" index="1"/>
                    <column name="path" index="2"/>
                    <!-- Galaxy would join the paths of two rows with one id. -->
                    <filter type="unique_value" column="value"/>
                    <!-- The dash sorts it last in a workflow's form. -->
                    <filter type="add_value" value="none" name="&#8212; none &#8212;"/>
                </options>
            </param>
            <param name="folder" type="data" format="directory" optional="true" label="Your own reference" help="From 'esgpfp build'. If you choose one, it is used instead."/>
            <yield/>
        </section>
    </xml>
    <token name="@LINK_REFERENCE@"><![CDATA[
        #if $reference.folder
            ln -s '$reference.folder.extra_files_path' Reference &&
        #else if $reference.entry.fields.path
            ln -s '$reference.entry.fields.path' Reference &&
        #else
            { echo 'Error: there is no reference; choose an "Installed reference", or make "Your own reference" with esgpfp build' >&2; false; } &&
        #end if
    ]]></token>
    <token name="@REFERENCE_NAME@">#echo $reference.folder.name if $reference.folder else $reference.entry.fields.name#</token>

    <xml name="plain_text" tokens="pattern,message">
        <sanitizer invalid_char="">
            <valid initial="string.printable">
                <remove value="'"/>
            </valid>
            <mapping initial="none">
                <add source="'" target="'&quot;'&quot;'"/>
            </mapping>
        </sanitizer>
        <validator type="regex" message="@MESSAGE@">^(@PATTERN@)$</validator>
    </xml>

    <xml name="columns">
        <repeat name="columns" title="Table with unclear columns" help="Only if a message asks for it.">
            <param name="table" type="data" format="tabular,tabular.gz,csv,tsv,txt" label="Table" help="One that you chose above.">
                <expand macro="only_own_tables"/>
            </param>
            <param name="roles" argument="--columns" type="text" optional="false" label="Its columns" help="By number or name, as in protein=1,term=3,score=none.">
                <expand macro="plain_text" pattern="\w+=[^:]+" message="Write it like protein=1,term=3,score=none."/>
            </param>
        </repeat>
    </xml>
    <token name="@COLUMNS_OF_TABLES@"><![CDATA[
        #for $own in $columns
            --columns '$own.table:$own.roles'
        #end for
    ]]></token>

    <xml name="seed" token_help="">
        <param argument="--seed" type="integer" min="0" max="2147483647" value="1" label="Random seed" help="@HELP@"/>
    </xml>

    <xml name="imported_queries" token_help="Only for hits from another program.">
        <param argument="--queries" type="data" format="fasta,fasta.gz" optional="true" label="The proteins that were searched" help="@HELP@"/>
    </xml>

    <!-- Building -->

    <xml name="engine_options">
        <option value="mmseqs">MMseqs2: fast, for any size</option>
        <option value="psiblast">PSI-BLAST: as in the papers, and about 500 times slower</option>
        <option value="hmmer">HMMER: for small references</option>
    </xml>

    <xml name="evidence" token_label="Annotations to keep">
        <param argument="--evidence" type="select" label="@LABEL@">
            <yield/>
            <option value="all">All</option>
            <option value="no-iea">All but electronic ones (IEA)</option>
            <option value="experimental">Experimental ones only</option>
        </param>
    </xml>

    <xml name="taxonomy">
        <param name="taxonomy" type="data" format="tar,tgz,data" optional="true" label="NCBI taxonomy" help="taxdump.tar.gz. It lets predictions be limited to a kind of organism. A UniProt flat file has lineages of its own."/>
    </xml>
    <xml name="constraints">
        <param argument="--constraints" type="data" format="obo" optional="true" label="GO's taxon constraints" help="go-computed-taxon-constraints.obo. They say which terms an organism cannot have."/>
    </xml>

    <xml name="precomputing">
        <param argument="--neighbors" type="boolean" truevalue="--neighbors" falsevalue="" checked="false" label="Store each protein's neighbors" help="Takes about 15 minutes for Swiss-Prot on two cores, and makes every later ESG run about ten times faster."/>
        <param argument="--train" type="boolean" truevalue="--train" falsevalue="--no-train" checked="true" label="Train the models" help="For consensus, the default method; with up to 20,000 proteins, also for the blend and PFP. It needs at least 1,000 annotated proteins."/>
        <param argument="--train-for" type="select" display="checkboxes" multiple="true" optional="true" label="Also train, or train again">
            <option value="blend">Blend: for CAFA, with PFP's expected accuracy; about 30 minutes for Swiss-Prot on two cores</option>
            <option value="consensus">Consensus: if its model is from an earlier esgpfp</option>
        </param>
    </xml>

    <xml name="training">
        <param argument="--train-size" type="integer" min="1" optional="true" label="Proteins to train on" help="Leave empty for the number that suits the engine."/>
        <param argument="--labels" type="select" label="What the blend and PFP learn to predict">
            <option value="auto">Experimental annotations if there are enough, else all</option>
            <option value="experimental">Experimental annotations</option>
            <option value="all">All annotations</option>
        </param>
        <expand macro="seed" help="Chooses the proteins to train on."/>
    </xml>
    <token name="@PRECOMPUTING@"><![CDATA[
        $neighbors
        $train
        #for $method in ($train_for.value or [])
            --train-for '$method'
        #end for
        --labels '$advanced.labels'
        --seed $advanced.seed
        #if str($advanced.train_size)
            --train-size $advanced.train_size
        #end if
        @THREADS@
    ]]></token>

    <xml name="reference_outputs" tokens="label">
        <data name="output" format="directory" label="@LABEL@"/>
        <expand macro="text" name="description" label="@LABEL@: description"/>
    </xml>
    <token name="@REFERENCE_OUTPUTS@"><![CDATA[
        -o '$output.extra_files_path' &&
        esgpfp info -r '$output.extra_files_path' > '$description' &&
        cp '$description' '$output' &&
        echo 'To keep the reference, download it with the disk button below.'
    ]]></token>
    <token name="@HELP_DOWNLOAD@"><![CDATA[
To keep a reference, click its name in the history and then the **Download** button, the disk at its lower left. You
get a zip, which works again as *Your own reference* when you upload it. *Download File*, behind the eye, gives only
the description.
    ]]></token>

    <!-- Searching -->

    <xml name="search_options">
        <section name="search" title="Search options" expanded="false">
            <param argument="--exclude-self" type="boolean" truevalue="--exclude-self" falsevalue="" checked="false" label="Ignore each protein's own entry" help="For testing on proteins that are in the reference."/>
            <param argument="--sensitivity" type="select" label="Sensitivity" help="The blend needs the default.">
                <option value="fast">Fast</option>
                <option value="default" selected="true">Default</option>
                <option value="sensitive">Sensitive: more remote homologs, in about four times as long</option>
            </param>
            <param argument="--levels" type="integer" min="1" max="6" value="2" label="Levels" help="For ESG: level 1 is a protein's hits, and level 2 adds their hits."/>
            <param argument="--hits-per-level" type="integer" min="1" max="10000" value="50" label="Hits that ESG uses from each search"/>
            <param argument="--max-hits" type="integer" min="1" max="10000" value="100" label="Hits kept at level 1" help="The blend needs 100."/>
            <expand macro="genetic_code"/>
        </section>
    </xml>
    <token name="@SEARCH_OPTIONS@"><![CDATA[
        $search.exclude_self
        --sensitivity '$search.sensitivity'
        --levels $search.levels
        --hits-per-level $search.hits_per_level
        --max-hits $search.max_hits
        #if str($search.genetic_code)
            --genetic-code $search.genetic_code
        #end if
    ]]></token>

    <!-- Scoring -->

    <xml name="max_evalue" token_value="1000">
        <param argument="--max-evalue" type="float" min="0" value="@VALUE@" label="Largest E-value that counts"/>
    </xml>
    <xml name="use_hits" token_help="Leave empty for 100.">
        <param argument="--use-hits" type="integer" min="1" max="10000" optional="true" label="Hits to use" help="@HELP@"/>
    </xml>
    <xml name="experimental_only">
        <param argument="--experimental-only" type="boolean" truevalue="--experimental-only" falsevalue="" checked="false" label="Count only experimental annotations"/>
    </xml>
    <xml name="fam" token_help="From 'esgpfp fam'.">
        <param argument="--fam" type="data" format="tabular" optional="true" label="Function Association Matrix" help="@HELP@">
            <expand macro="only_own_tables"/>
        </param>
    </xml>

    <xml name="score_options">
        <conditional name="scoring">
            <param argument="--method" type="select" label="Method">
                <option value="best" selected="true">Consensus: for annotating a genome</option>
                <option value="blend">Blend: for CAFA</option>
                <option value="esg">ESG</option>
                <option value="pfp">PFP</option>
                <option value="top">Top PSI-BLAST (the best hit's terms)</option>
                <option value="vote">Vote (a baseline)</option>
                <option value="naive">Naive (a baseline)</option>
            </param>
            <when value="best"/>
            <when value="blend"/>
            <when value="esg">
                <expand macro="fam" help="From 'esgpfp fam'. Optional: it adds terms that go with those of the hits."/>
                <section name="options" title="ESG options" expanded="false">
                    <param argument="--propagate" type="boolean" truevalue="--propagate" falsevalue="" checked="false" label="Let hits vote for the ancestors of their terms"/>
                    <param argument="--stage-weight" type="float" min="0" max="1" value="0.5" label="Stage weight" help="The share of its weight that a hit keeps from its own hits."/>
                    <param argument="--fam-threshold" type="float" min="0" max="1" value="0.7" label="Use only associations above"/>
                    <param argument="--use-levels" type="integer" min="1" max="6" optional="true" label="Levels to use" help="Leave empty for those of the search."/>
                    <expand macro="use_hits" help="Leave empty for the search's number."/>
                    <expand macro="max_evalue"/>
                </section>
            </when>
            <when value="pfp">
                <expand macro="fam" help="From 'esgpfp fam'. Leave empty for the reference's own."/>
                <section name="options" title="PFP options" expanded="false">
                    <param argument="--no-fam" type="boolean" truevalue="--no-fam" falsevalue="" checked="false" label="Use no associations"/>
                    <param argument="--parent-transfer" type="boolean" truevalue="--parent-transfer" falsevalue="" checked="false" label="Pass score on to ancestors"/>
                    <expand macro="use_hits"/>
                    <expand macro="max_evalue" value="100"/>
                </section>
            </when>
            <when value="top">
                <section name="options" title="Top PSI-BLAST options" expanded="false">
                    <expand macro="max_evalue" value="0.01"/>
                </section>
            </when>
            <when value="vote">
                <section name="options" title="Vote options" expanded="false">
                    <param argument="--vote-weight" type="select" label="A hit's weight">
                        <option value="bits">Bit score</option>
                        <option value="identity">Bit score times identity</option>
                    </param>
                    <expand macro="experimental_only"/>
                    <expand macro="use_hits"/>
                    <expand macro="max_evalue" value="0.001"/>
                </section>
            </when>
            <when value="naive">
                <section name="options" title="Naive options" expanded="false">
                    <expand macro="experimental_only"/>
                </section>
            </when>
        </conditional>
        <param argument="--taxon" type="text" value="" optional="true" label="Organism" help="An NCBI taxon id, or a name such as Bacteria or Arabidopsis thaliana. Terms that it cannot have are left out. If it is empty, consensus and the blend infer it from the hits.">
            <expand macro="plain_text" pattern="[A-Za-z0-9 .:()/_-]*" message="Give a taxon id or name, in letters, digits and spaces."/>
        </param>
        <param name="add_terms" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Terms from another tool" help="The table of InterProScan or eggNOG-mapper for the same proteins. Its terms are joined to ours, and marked.">
            <expand macro="only_own_tables"/>
        </param>
        <section name="limits" title="Terms and hits to leave out" expanded="false">
            <param argument="--min-score" type="float" min="0" max="1" optional="true" label="Lowest score to report" help="If it is empty, 0.1 for consensus and 0.01 for the other methods."/>
            <param argument="--ancestors" type="boolean" truevalue="--ancestors" falsevalue="" checked="false" label="Keep the terms that only repeat a more specific one" help="Consensus leaves them out. The other tools give the same results either way."/>
            <param argument="--top-k" type="integer" min="1" optional="true" label="Most terms for each protein and aspect"/>
            <param argument="--ignore-better-than" type="float" min="0" value="0" label="Ignore hits with an E-value below" help="For testing a method on weak hits alone."/>
        </section>
    </xml>
    <token name="@METHOD@">#echo str($scoring.method).replace('best', 'consensus')#</token>
    <!-- The file's name becomes the terms' source in the predictions. -->
    <token name="@LINK_ADDED_TERMS@"><![CDATA[
        #if $add_terms
            mkdir added && ln -s '$add_terms' added/other_tool &&
        #end if
    ]]></token>
    <token name="@SCORE_OPTIONS@"><![CDATA[
        #if $scoring.method != 'best'
            --method '$scoring.method'
        #end if
        #if $scoring.method in ('esg', 'pfp') and $scoring.fam
            --fam '$scoring.fam'
        #end if
        #if $scoring.method in ('esg', 'pfp', 'top', 'vote')
            --max-evalue $scoring.options.max_evalue
        #end if
        #if $scoring.method in ('esg', 'pfp', 'vote') and str($scoring.options.use_hits)
            --use-hits $scoring.options.use_hits
        #end if
        #if $scoring.method == 'esg'
            #if str($scoring.options.use_levels)
                --use-levels $scoring.options.use_levels
            #end if
            $scoring.options.propagate
            --stage-weight $scoring.options.stage_weight
            --fam-threshold $scoring.options.fam_threshold
        #else if $scoring.method == 'pfp'
            $scoring.options.no_fam
            $scoring.options.parent_transfer
        #else if $scoring.method == 'vote'
            --vote-weight '$scoring.options.vote_weight'
            $scoring.options.experimental_only
        #else if $scoring.method == 'naive'
            $scoring.options.experimental_only
        #end if
        #if $taxon
            --taxon='$taxon'
        #end if
        #if $add_terms
            --add-terms added/other_tool
        #end if
        #for $own in $columns
            #set $table = 'added/other_tool' if str($own.table) == str($add_terms) else $own.table
            --columns '$table:$own.roles'
        #end for
        #if str($limits.min_score)
            --min-score $limits.min_score
        #end if
        $limits.ancestors
        #if str($limits.top_k)
            --top-k $limits.top_k
        #end if
        --ignore-better-than $limits.ignore_better_than
    ]]></token>

    <xml name="predictions_and_hits">
        <expand macro="predictions"/>
        <param name="hits" type="data" format="tabular" label="The hits behind them" help="From the same run. If they are from another program, or you uploaded them, drag them here from the history.">
            <expand macro="only_kinds">
                <expand macro="offer_hits"/>
            </expand>
        </param>
        <expand macro="reference"/>
    </xml>

    <!-- Outputs -->

    <xml name="table" tokens="name,columns" token_folder="." token_note="">
        <data name="@NAME@" format="tabular" from_work_dir="@FOLDER@/@NAME@.tsv" label="${tool.name} on ${on_string}: @NAME@@NOTE@">
            <yield/>
            <actions>
                <action name="column_names" type="metadata" default="@COLUMNS@"/>
                <expand macro="mark_as_result"/>
            </actions>
        </data>
    </xml>
    <!-- A table that other tools take among the user's own. -->
    <xml name="input_table" tokens="name,columns" token_folder="." token_source="${on_string}">
        <data name="@NAME@" format="tabular" from_work_dir="@FOLDER@/@NAME@.tsv" label="${tool.name} on @SOURCE@: @NAME@">
            <yield/>
            <actions>
                <action name="column_names" type="metadata" default="@COLUMNS@"/>
            </actions>
        </data>
    </xml>
    <xml name="text" tokens="name" token_label="${tool.name} on ${on_string}">
        <data name="@NAME@" format="txt" label="@LABEL@">
            <actions>
                <expand macro="mark_as_result"/>
            </actions>
        </data>
    </xml>

    <!-- Tests -->

    <xml name="test_reference">
        <section name="reference">
            <param name="entry" value="test"/>
        </section>
    </xml>
    <xml name="test_source_files">
        <param name="sequences" value="sequences.fasta.gz" ftype="fasta.gz"/>
        <param name="annotations" value="annotations.tsv.gz" ftype="tabular.gz"/>
        <param name="ontology" value="go.obo.gz" ftype="obo"/>
    </xml>

    <!-- Help -->

    <token name="@HELP_PREDICTIONS@"><![CDATA[
**How to read the results**

Start with the **summary**. It has one row for each protein, with its product name, gene symbol and EC numbers,
and its most specific confident terms or the reason that it has none.

The **predictions** have one row for each protein and term:

- *score* runs from 0 to 1. For consensus it is the probability that a curator would give the protein the term.
- *support* names the best hits that have the term, and *evalue* is that of the first.
- *confidence* is high or medium if you can use the term, low if the score is below the method's cut-off, and weak
  if no significant hit supports it, whatever the score.
- *basis* says what the term rests on: known (shown by experiment for this very sequence), a homolog, an
  association with a homolog's terms, a distant hit, no homolog, or another tool that you added.

**Methods**

- **Consensus** weighs the best hits' terms by how close they are and by your organism. Use it to annotate a genome.
- **Blend** predicts what experiments will record next. Use it for CAFA.
- **ESG** lets a protein's hits, and their hits in turn, vote for terms.
- **PFP** also counts very weak hits, and terms that tend to occur together.
- **Top PSI-BLAST** copies the terms of the best hit.
    ]]></token>
</macros>
