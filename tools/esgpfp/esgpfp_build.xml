<tool id="esgpfp_build" name="esgpfp build" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a reference from annotated proteins</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        esgpfp-galaxy '$__tool_directory__/esgpfp_build.xml' '$form'
            build
            @SOURCE_FILES@
            #if $taxonomy
                --taxonomy '$taxonomy'
            #end if
            #if $constraints
                --constraints '$constraints'
            #end if
            --engine '$advanced.engine'
            --evidence '$advanced.evidence'
            $advanced.keep_unannotated
            @COLUMNS_OF_TABLES@
            @PRECOMPUTING@
            @REFERENCE_OUTPUTS@
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="source_files"/>
        <expand macro="taxonomy"/>
        <expand macro="constraints"/>
        <expand macro="precomputing"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--engine" type="select" label="Search engine">
                <expand macro="engine_options"/>
            </param>
            <expand macro="evidence"/>
            <param argument="--keep-unannotated" type="boolean" truevalue="--keep-unannotated" falsevalue="" checked="false" label="Keep proteins with no annotation"/>
            <expand macro="training"/>
        </section>
        <expand macro="columns"/>
    </inputs>
    <outputs>
        <expand macro="reference_outputs" label="esgpfp reference from ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_source_files"/>
            <param name="neighbors" value="true"/>
            <section name="advanced">
                <param name="train_size" value="200"/>
            </section>
            <output name="output" ftype="directory">
                <extra_files name="manifest.json">
                    <assert_contents>
                        <has_text text="neighbors.arrow"/>
                    </assert_contents>
                </extra_files>
            </output>
            <output name="description">
                <assert_contents>
                    <has_text text="engine: mmseqs"/>
                    <has_text text="stored neighbors: yes"/>
                    <has_text text="Report card"/>
                </assert_contents>
            </output>
        </test>
        <test expect_exit_code="2" expect_failure="true">
            <param name="sequences" value="queries.fasta" ftype="fasta"/>
            <param name="ontology" value="go.obo.gz" ftype="obo"/>
            <assert_stderr>
                <has_text text="give &quot;GO annotations&quot;; only a UniProt flat file brings its own"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes the reference that all predictions rest on: proteins whose functions are known, ready to be searched. Build it
once, and use it for any number of proteomes. If your server has a reference installed, you do not need this tool.

**What to put in**

The usual choice is Swiss-Prot: UniProt's ``uniprot_sprot.dat.gz`` as the annotated proteins, with no separate
annotations, and GO's ``go-basic.obo``. You can also give any FASTA file with a GAF file, or with a table of protein
and GO term. Upload a GAF file as *tabular* or *txt*: Galaxy's type *gaf* is another format.

**How to read the result**

The description says what the reference holds. For a trained reference it ends with a report card: how accurate
each method was on proteins that training did not use. The job's standard error says which rows were left out,
and why.

@HELP_DOWNLOAD@
    ]]></help>
    <expand macro="citations"/>
</tool>
