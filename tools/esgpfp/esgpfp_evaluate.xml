<tool id="esgpfp_evaluate" name="esgpfp evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>predictions against a truth</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import re
        #set $files = [$file for $file in list($predictions) + list($others) if $file]
        #set $names = [re.sub(r'[^\w .:()+-]', '_', $file.element_identifier) for $file in $files]
        ## A dataset that still has the name that we gave it goes by its method, if no other has the same.
        #set $methods = [re.sub(r'^esgpfp .*: predictions \((\w+)\)\Z', r'\1', $name) for $name in $names]
        #if not $files
            { echo 'Error: there is nothing to evaluate; choose "Predictions" or "Predictions of other programs"' >&2; false; } &&
        #else if not $reference.ontology
            @LINK_REFERENCE@
        #end if
        esgpfp-galaxy '$__tool_directory__/esgpfp_evaluate.xml' '$form' --to '$overview'
            evaluate
            #for $file, $name, $method in zip($files, $names, $methods)
                '$file' --name='#echo $method if $methods.count($method) == 1 else $name#'
            #end for
            --truth '$truth'
            #if $reference.ontology
                --ontology '$reference.ontology'
            #else
                -r Reference
            #end if
            --preset '$preset'
            #if $rules.propagation != 'preset'
                --propagation '$rules.propagation'
            #end if
            #if $rules.roots != 'preset'
                --$rules.roots
            #end if
            #if str($rules.step)
                --step $rules.step
            #end if
            #if str($rules.max_terms)
                --max-terms $rules.max_terms
            #end if
            $rules.by_knowledge
            --min-positives $rules.min_positives
            --evidence '$rules.evidence'
            --mode '$rules.mode'
            --cutoff $rules.cutoff
            #for $option in ('ia', 'annotations', 'known')
                #if $rules[$option]
                    --$option '$rules[$option]'
                #end if
            #end for
            --bootstrap $extras.bootstrap
            --seed $extras.seed
            $extras.per_protein
            $extras.by_depth
            #for $option in ('groups', 'domains', 'pfam2go')
                #if $extras[$option]
                    --$option '$extras[$option]'
                #end if
            #end for
            #if $extras.write_ia
                --write-ia ia.tsv
            #end if
            --plot 'curves.$extras.plot_format'
            @COLUMNS_OF_TABLES@
            -o results
            @THREADS@ &&
        mv 'curves.$extras.plot_format' plot &&
        touch results/comparisons.tsv
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="predictions" type="data" format="tabular,tabular.gz" multiple="true" optional="true" label="Predictions" help="From esgpfp: one dataset for each method.">
            <expand macro="only_kinds">
                <expand macro="offer_predictions"/>
            </expand>
        </param>
        <param name="others" type="data" format="tabular,tabular.gz,txt,csv,tsv,zip" multiple="true" optional="true" label="Predictions of other programs" help="Or any that you uploaded: in the format of CAFA, Kaggle, eggNOG-mapper or InterProScan.">
            <expand macro="only_own_tables"/>
        </param>
        <expand macro="annotations" name="truth" label="True annotations"/>
        <expand macro="reference">
            <param argument="--ontology" type="data" format="obo" optional="true" label="An ontology alone" help="If you choose one, no reference is used."/>
        </expand>
        <param argument="--preset" type="select" label="Rules">
            <option value="cafa2">CAFA2</option>
            <option value="kaggle">Kaggle (CAFA5)</option>
            <option value="cafa6">CAFA6: needs the terms known beforehand, under More rules</option>
        </param>
        <section name="rules" title="More rules" expanded="false">
            <expand macro="evidence" label="True annotations to count"/>
            <param argument="--mode" type="select" label="Average over">
                <option value="full">All proteins of the truth</option>
                <option value="partial">Those with a prediction</option>
            </param>
            <param argument="--cutoff" type="float" min="0" max="1" value="0.35" label="Cut-off for funsim and exact match"/>
            <param argument="--propagation" type="select" label="A parent's score">
                <option value="preset">As in the chosen rules</option>
                <option value="max">At least its best child's</option>
                <option value="fill">Its own, or else its best child's</option>
            </param>
            <param argument="--roots" type="select" label="The three root terms">
                <option value="preset">As in the chosen rules</option>
                <option value="roots">Count them</option>
                <option value="no-roots">Leave them out</option>
            </param>
            <param argument="--step" type="float" min="0.0001" max="1" optional="true" label="Step between thresholds" help="Leave empty for that of the chosen rules."/>
            <param argument="--max-terms" type="integer" min="1" optional="true" label="Most terms for each protein and aspect" help="Leave empty for that of the chosen rules."/>
            <param argument="--min-positives" type="integer" min="1" value="10" label="Proteins that a term needs to have an AUC"/>
            <param argument="--ia" type="data" format="tabular,txt" optional="true" label="Information accretion" help="Term and weight. By default it is computed from the term frequencies."/>
            <expand macro="annotations" optional="true" label="Annotations for term frequencies" help="By default the reference's, or else the truth's."/>
            <expand macro="annotations" name="known" optional="true" label="Terms known beforehand" help="They count neither as true nor as predicted."/>
            <param argument="--by-knowledge" type="boolean" truevalue="--by-knowledge" falsevalue="" checked="false" label="Average over no, limited and partial knowledge" help="CAFA6's rules always do."/>
        </section>
        <section name="extras" title="More results" expanded="false">
            <param argument="--bootstrap" type="integer" min="0" max="20000" value="0" label="Bootstrap resamples" help="For 95% intervals and a paired test between methods; 1000 is usual."/>
            <expand macro="seed"/>
            <param argument="--groups" type="data" format="tabular,csv,tsv" optional="true" label="Table of protein and group" help="For results by species, say."/>
            <param argument="--per-protein" type="boolean" truevalue="--per-protein" falsevalue="" checked="false" label="A row for each protein"/>
            <param name="per_term" type="boolean" checked="false" label="A row for each term, with its AUC" help="Only for terms with enough proteins; see More rules."/>
            <param argument="--by-depth" type="boolean" truevalue="--by-depth" falsevalue="" checked="false" label="Specificity and coverage by GO depth"/>
            <param argument="--write-ia" type="boolean" checked="false" label="The information accretion that was used"/>
            <param argument="--domains" type="data" format="tabular,tabular.gz" optional="true" label="Table of protein and Pfam family" help="For domain recall, with the next file."/>
            <param argument="--pfam2go" type="data" format="txt" optional="true" label="InterPro's pfam2go"/>
            <param name="plot_format" type="select" label="Plot format">
                <option value="pdf">PDF</option>
                <option value="png">PNG</option>
            </param>
        </section>
        <expand macro="columns"/>
    </inputs>
    <outputs>
        <expand macro="table" name="summary" columns="method,aspect,metric,value,threshold" folder="results"/>
        <data name="plot" format="pdf" from_work_dir="plot" label="${tool.name} on ${on_string}: plot">
            <change_format>
                <when input="extras.plot_format" value="png" format="png"/>
            </change_format>
        </data>
        <expand macro="table" name="curves" columns="method,aspect,threshold,coverage,precision,recall,f" folder="results"/>
        <expand macro="table" name="comparisons" columns="method,against,aspect,metric,cutoff,difference,low,high,p_value" folder="results">
            <filter>extras['bootstrap'] and (not isinstance(predictions or [], list) or len((predictions or []) + (others or [])) > 1)</filter>
        </expand>
        <expand macro="table" name="groups" columns="method,group,aspect,metric,value,threshold" folder="results">
            <filter>extras['groups']</filter>
        </expand>
        <expand macro="table" name="proteins" columns="method,protein,aspect,threshold,precision,recall,f" folder="results">
            <filter>extras['per_protein']</filter>
        </expand>
        <expand macro="table" name="terms" columns="method,term,positives,negatives,auc,aspect,name" folder="results">
            <filter>extras['per_term']</filter>
        </expand>
        <expand macro="table" name="depth" columns="method,measure,aspect,depth,value,overprediction,underprediction,terms" folder="results">
            <filter>extras['by_depth']</filter>
        </expand>
        <expand macro="input_table" name="ia" columns="term,weight">
            <filter>extras['write_ia']</filter>
        </expand>
        <expand macro="text" name="overview" label="${tool.name} on ${on_string}: methods side by side"/>
    </outputs>
    <tests>
        <test expect_num_outputs="9">
            <param name="predictions" value="stored/predictions.tsv" ftype="tabular"/>
            <param name="others" value="truth.tsv" ftype="tabular"/>
            <param name="truth" value="truth.tsv" ftype="tabular"/>
            <section name="reference">
                <param name="ontology" value="go.obo.gz" ftype="obo"/>
            </section>
            <section name="rules">
                <param name="propagation" value="fill"/>
                <param name="roots" value="roots"/>
                <param name="step" value="0.05"/>
                <param name="min_positives" value="1"/>
            </section>
            <section name="extras">
                <param name="bootstrap" value="50"/>
                <param name="per_protein" value="true"/>
                <param name="per_term" value="true"/>
                <param name="by_depth" value="true"/>
                <param name="write_ia" value="true"/>
                <param name="plot_format" value="png"/>
            </section>
            <output name="overview">
                <assert_contents>
                    <has_text_matching expression="truth.tsv +all +1\.000 "/>
                </assert_contents>
            </output>
            <output name="terms">
                <assert_contents>
                    <has_text_matching expression="truth.tsv\tGO:0003723\t\d\t\d\t1\tMFO\tRNA binding"/>
                </assert_contents>
            </output>
            <output name="summary">
                <assert_contents>
                    <has_text_matching expression="# propagation: fill\n# step: 0.05\n# max-terms: no\n# roots: yes"/>
                    <has_text_matching expression="truth.tsv\tBPO\tfmax\t1\t"/>
                    <has_text_matching expression="predictions.tsv\tMFO\tfmax\t(1|0\.[5-9])"/>
                </assert_contents>
            </output>
            <output name="plot" ftype="png">
                <assert_contents>
                    <has_image_width min="1000"/>
                </assert_contents>
            </output>
            <output name="comparisons">
                <assert_contents>
                    <has_text_matching expression="predictions.tsv\ttruth.tsv\tall\tfmax"/>
                </assert_contents>
            </output>
            <output name="proteins">
                <assert_contents>
                    <has_text_matching expression="truth.tsv\tA7UXE4\tMFO"/>
                </assert_contents>
            </output>
            <output name="depth">
                <assert_contents>
                    <has_text text="specificity"/>
                </assert_contents>
            </output>
            <output name="ia">
                <assert_contents>
                    <has_text_matching expression="GO:0008150\t0\n"/>
                </assert_contents>
            </output>
        </test>
        <test expect_exit_code="1" expect_failure="true">
            <param name="others" value="Lab_1_9606_go.txt" ftype="txt"/>
            <param name="truth" value="truth.tsv" ftype="tabular"/>
            <expand macro="test_reference"/>
            <assert_stderr>
                <has_text text="no protein is in the truth"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures how well one or more methods predict annotations that you know to be true. A method goes by its
dataset's name, or by the method itself if you have not renamed what esgpfp made.

**How to read the results**

Open **methods side by side** first; the **summary** has every measure. The aspects are MFO (molecular function),
BPO (biological process) and CCO (cellular component).

- *fmax* is the best balance of precision and recall over all thresholds, from 0 to 1. Higher is better.
- *wfmax* is the same with rare, informative terms counting more.
- *smin* is the least amount of missing and wrong information. Lower is better.
- *coverage* is the share of proteins with any prediction.
- *precision*, *recall* and *funsim* are the ESG paper's measures at the cut-off. funsim gives partial credit for a
  related term.

The plot marks each method's best point. A test is fair only if the truth was hidden from the reference: see
*esgpfp benchmark*.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1186/s13059-016-1037-6</citation>
    </expand>
</tool>
