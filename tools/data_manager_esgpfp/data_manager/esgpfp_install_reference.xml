<tool id="esgpfp_install_reference" name="esgpfp reference" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" tool_type="manage_data" profile="@PROFILE@" license="MIT">
    <description>builder for all users</description>
    <macros>
        <import>macros.xml</import>
        <xml name="url" tokens="name,label" token_help="">
            <param name="@NAME@" type="text" value="" optional="true" label="@LABEL@" help="@HELP@">
                <expand macro="plain_text" pattern="((https?|ftp|file)://[^\s']+)?" message="Give a URL that begins with https://, http://, ftp:// or file://."/>
            </param>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        ESGPFP_CACHE=downloads esgpfp-galaxy '$__tool_directory__/esgpfp_install_reference.xml' '$form'
            build -o '$entry.extra_files_path/reference'
            #if not $files.sequences
                --swissprot
            #end if
            #for $file in ('sequences', 'annotations', 'ontology', 'taxonomy', 'constraints')
                #if $files[$file]
                    --$file '$files[$file]'
                #end if
            #end for
            #set $columns = $files.columns if $files.source == 'history' else []
            @COLUMNS_OF_TABLES@
            --engine '$advanced.engine'
            --evidence '$advanced.evidence'
            @PRECOMPUTING@ &&
        esgpfp info -r '$entry.extra_files_path/reference' > description &&
        id=\$(sed -n 's/^id: //p' description) &&
        if grep "^\$id " '$installed' > same; then
            echo "Nothing was added: this very reference is already installed as '\$(head -n 1 same | cut -d ' ' -f 2-)'. To rename it, edit esgpfp_references.loc." &&
            rm -r '$entry.extra_files_path/reference' &&
            echo '{"data_tables": {}}' > '$entry';
        else
            cat description &&
            sed "1s/REFERENCE_ID/\$id/" '$table_entry' > '$entry';
        fi
        @DONE@
    ]]></command>
    <expand macro="form">
        <configfile name="table_entry">{"data_tables": {"esgpfp_references": [{"value": "REFERENCE_ID", "name": "$title", "path": "reference"}]}}</configfile>
        <configfile name="installed"><![CDATA[#for $row in $__app__.tool_data_tables['esgpfp_references'].get_fields()
$row[0] $row[1]
#end for
]]></configfile>
    </expand>
    <inputs>
        <param name="title" type="text" value="Swiss-Prot" optional="false" label="Name that users see" help="Include the release, such as Swiss-Prot 2026_04.">
            <expand macro="plain_text" pattern="[A-Za-z0-9 .,:()_+-]+" message="Use letters, digits, spaces and . , : ( ) _ + -"/>
            <validator type="value_not_in_data_table" table_name="esgpfp_references" metadata_column="name" message="A reference of this name is already installed; give another name."/>
        </param>
        <conditional name="files">
            <param name="source" type="select" label="Take the files from">
                <option value="urls">URLs, or this server's disk as file://</option>
                <option value="history">The history</option>
            </param>
            <when value="urls">
                <expand macro="url" name="sequences" label="Annotated proteins" help="FASTA, or a UniProt flat file. Leave this empty for today's Swiss-Prot, which also fills the empty fields below."/>
                <expand macro="url" name="annotations" label="GO annotations" help="GAF, GPAD or a table. A UniProt flat file brings its own."/>
                <expand macro="url" name="ontology" label="Gene Ontology"/>
                <expand macro="url" name="taxonomy" label="NCBI taxonomy"/>
                <expand macro="url" name="constraints" label="GO's taxon constraints"/>
            </when>
            <when value="history">
                <expand macro="source_files"/>
                <expand macro="taxonomy"/>
                <expand macro="constraints"/>
                <expand macro="columns"/>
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
defaults fetch today's Swiss-Prot, Gene Ontology, NCBI taxonomy and taxon constraints.
Turn on stored neighbors if your users run ESG.

The entry's id comes from the reference's content, so the same files and settings give the same id on any server.
A reference that is already installed is not added again.
Swiss-Prot needs about 3 GB of disk and 4 GB of memory.
    ]]></help>
    <expand macro="citations"/>
</tool>
