<tool id="esgpfp_install_reference" name="esgpfp reference" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" tool_type="manage_data" profile="@PROFILE@" license="MIT">
    <description>builder for all users</description>
    <macros>
        <import>macros.xml</import>
        <xml name="url" tokens="name,label" token_value="" token_optional="true" token_help="">
            <param name="@NAME@" type="text" value="@VALUE@" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
                <expand macro="plain_text" pattern="((https?|ftp|file)://[^\s']+)?" message="Give a URL that begins with https://, http://, ftp:// or file://."/>
            </param>
        </xml>
    </macros>
    <expand macro="requirements">
        <requirement type="package" version="7.88.1">curl</requirement>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
        #set $given = [name for name in ('sequences', 'annotations', 'ontology', 'taxonomy') if $files[name]]
        #for $file in $given
            #if $files.source == 'urls'
                curl --fail --silent --show-error --location --globoff --retry 3 --output $file '$files[$file]' &&
            #else
                ln -s '$files[$file]' $file &&
            #end if
        #end for
        esgpfp build -o '$entry.extra_files_path/reference'
            #for $file in $given
                --$file $file
            #end for
            --engine '$advanced.engine'
            --evidence '$advanced.evidence'
            @PRECOMPUTING@ &&
        esgpfp info -r '$entry.extra_files_path/reference' > description &&
        cat description &&
        sed "1s/REFERENCE_ID/\$(sed -n 's/^id: //p' description)/" '$table_entry' > '$entry'
    ]]></command>
    <configfiles>
        <configfile name="table_entry">{"data_tables": {"esgpfp_references": [{"value": "REFERENCE_ID", "name": "$title", "path": "reference"}]}}</configfile>
    </configfiles>
    <inputs>
        <param name="title" type="text" value="Swiss-Prot" optional="false" label="Name that users see" help="Include the release, such as Swiss-Prot 2026_04.">
            <expand macro="plain_text" pattern="[A-Za-z0-9 .,:()_+-]+" message="Use letters, digits, spaces and . , : ( ) _ + -"/>
        </param>
        <conditional name="files">
            <param name="source" type="select" label="Take the files from">
                <option value="urls">URLs, or this server's disk as file://</option>
                <option value="history">The history</option>
            </param>
            <when value="urls">
                <expand macro="url" name="sequences" label="Annotated proteins" optional="false" value="https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete/uniprot_sprot.dat.gz" help="FASTA, or a UniProt flat file."/>
                <expand macro="url" name="annotations" label="GO annotations" help="GAF, GPAD or a table. A UniProt flat file brings its own."/>
                <expand macro="url" name="ontology" label="Gene Ontology" optional="false" value="https://current.geneontology.org/ontology/go-basic.obo"/>
                <expand macro="url" name="taxonomy" label="NCBI taxonomy" value="https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/taxdump.tar.gz"/>
            </when>
            <when value="history">
                <expand macro="source_files"/>
                <expand macro="taxonomy"/>
            </when>
        </conditional>
        <expand macro="precomputing"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--engine" type="select" label="Search engine">
                <expand macro="engine_options"/>
            </param>
            <expand macro="evidence"/>
            <expand macro="training"/>
        </section>
    </inputs>
    <outputs>
        <data name="entry" format="data_manager_json"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="title" value="Test slice (2014)"/>
            <conditional name="files">
                <param name="source" value="history"/>
                <expand macro="test_source_files"/>
            </conditional>
            <param name="train" value="false"/>
            <output name="entry">
                <assert_contents>
                    <has_text_matching expression="&quot;value&quot;: &quot;[0-9a-f]{16}&quot;"/>
                    <has_text text="Test slice (2014)"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text text="engine: mmseqs"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Builds a reference and lists it in the data table ``esgpfp_references``, where every esgpfp tool finds it. The
defaults fetch today's Swiss-Prot, Gene Ontology and NCBI taxonomy. Turn on stored neighbors if your users run ESG.

The entry's id comes from the reference's content, so the same files and settings give the same id on any server.
Swiss-Prot needs about 3 GB of disk and 4 GB of memory.
    ]]></help>
    <expand macro="citations"/>
</tool>
