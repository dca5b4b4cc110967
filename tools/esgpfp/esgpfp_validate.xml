<tool id="esgpfp_validate" name="esgpfp validate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a CAFA submission</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import re
        ## The rules cover the file's name, so it gets the dataset's. A directory is a zip from esgpfp export.
        #set $name = re.sub(r'[^\w .+-]|^\.', '_', $submission.element_identifier, flags=re.ASCII)[:200] or 'unnamed'
        #if $submission.is_of_type('directory')
            #set $name += '.zip'
        #else if $name.endswith('.zip') and $submission.is_of_type('txt')
            echo 'Galaxy unpacked this zip, so the name of the file in it is lost. For CAFA 1-4, upload it again with its Type set to zip.' | tee '$verdict' &&
        #end if
        ln -s '$submission' './$name' &&
        esgpfp-galaxy '$__tool_directory__/esgpfp_validate.xml' '$form' --to '$verdict'
            validate
            #if $format != 'detect'
                --format '$format'
            #end if
            #if str($cafa_round)
                --cafa-round $cafa_round
            #end if
            #if $ontology
                --ontology '$ontology'
            #end if
            -- '$name'
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="before_a_filter"/>
        <param name="submission" type="data" format="txt,tabular,tabular.gz,zip,binary,directory" label="Submission" help="CAFA text, a zip of such files, or a Kaggle table, under the name that you will send. When you upload a zip, set its Type to zip, or Galaxy may unpack it.">
            <expand macro="only_own_tables"/>
        </param>
        <param argument="--format" type="select" label="Rules">
            <option value="detect">CAFA 1-4 if the file has their header or name, else Kaggle</option>
            <option value="cafa">CAFA 1-4</option>
            <option value="kaggle">CAFA 5 or 6 (Kaggle)</option>
        </param>
        <param argument="--cafa-round" type="integer" min="1" max="4" optional="true" label="CAFA round" help="Leave empty for 4, or for 3 if the names lack _go."/>
        <param argument="--ontology" type="data" format="obo" optional="true" label="Gene Ontology" help="To also check that each term is in it."/>
    </inputs>
    <outputs>
        <expand macro="text" name="verdict"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="submission" value="Lab_1_9606_go.txt" ftype="txt"/>
            <output name="verdict">
                <assert_contents>
                    <has_text text="The submission is valid by CAFA4's rules."/>
                </assert_contents>
            </output>
        </test>
        <test expect_exit_code="1" expect_failure="true">
            <param name="submission" value="submission_invalid.txt" ftype="txt"/>
            <assert_stderr>
                <has_text text="line 5: the score '0.00' must have two decimals, from 0.01 to 1.00"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Checks anyone's submission against CAFA's rules: the header, keywords, target ids, scores, the limit of 1,500 terms
a target, and the names of the files. The dataset's name counts as the file's.

Galaxy unpacks a zip of one file unless you set its *Type* to *zip* when you upload it.

**How to read the result**

A green dataset means that the submission is valid; it says by which rules, and what could not be checked. A red one
lists each problem with its line number.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1186/s13059-016-1037-6</citation>
    </expand>
</tool>
