<tool id="esgpfp_validate" name="esgpfp validate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a CAFA submission</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        ln -s '$submission' submission &&
        esgpfp validate submission
            #if $format != 'detect'
                --format '$format'
            #end if
            #if $ontology
                --ontology '$ontology'
            #end if
            > '$verdict'
    ]]></command>
    <inputs>
        <param name="submission" type="data" format="txt,tabular,tabular.gz,zip" label="Submission" help="CAFA text, a zip of such files, or a Kaggle table."/>
        <param argument="--format" type="select" label="Rules">
            <option value="detect">CAFA 1-4 if the file has their header, else Kaggle</option>
            <option value="cafa">CAFA 1-4</option>
            <option value="kaggle">CAFA 5 or 6 (Kaggle)</option>
        </param>
        <param argument="--ontology" type="data" format="obo" optional="true" label="Gene Ontology" help="Optional: also check that each term is in it."/>
    </inputs>
    <outputs>
        <data name="verdict" format="txt" label="${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="submission" value="submission.txt" ftype="txt"/>
            <output name="verdict">
                <assert_contents>
                    <has_text text="The submission is valid."/>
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
a target, and the names of files in a zip.

**How to read the result**

A green dataset means that the submission is valid. If it is red, open its details: the standard error lists each
problem with its line number.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1186/s13059-016-1037-6</citation>
    </expand>
</tool>
