<tool id="esgpfp_rebuild" name="esgpfp rebuild" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a reference, adding neighbors or training</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_rebuild.xml' '$form'
            build
            --from Reference
            #for $shard in $shards
                #if $shard
                    --neighbor-shard '$shard'
                #end if
            #end for
            #if $taxonomy
                --taxonomy '$taxonomy'
            #end if
            #if $constraints
                --constraints '$constraints'
            #end if
            #if $advanced.engine != 'same'
                --engine '$advanced.engine'
            #end if
            $advanced.no_neighbors
            @PRECOMPUTING@
            @REFERENCE_OUTPUTS@
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="reference"/>
        <param name="shards" argument="--neighbor-shard" type="data" format="binary" multiple="true" optional="true" label="Neighbors computed in parts" help="All the results of 'esgpfp neighbors'."/>
        <expand macro="taxonomy"/>
        <expand macro="constraints"/>
        <expand macro="precomputing"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--engine" type="select" label="Search engine">
                <option value="same">The same as before</option>
                <expand macro="engine_options"/>
            </param>
            <param argument="--no-neighbors" type="boolean" truevalue="--no-neighbors" falsevalue="" checked="false" label="Drop the stored neighbors" help="If the engine changes, they are otherwise computed again."/>
            <expand macro="training"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="reference_outputs" label="@REFERENCE_NAME@, rebuilt"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_reference"/>
            <param name="train" value="false"/>
            <section name="advanced">
                <param name="engine" value="psiblast"/>
                <param name="no_neighbors" value="true"/>
            </section>
            <output name="description">
                <assert_contents>
                    <has_text text="engine: psiblast"/>
                    <has_text text="stored neighbors: no"/>
                    <has_text text="trained: no"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes a new reference from an existing one, and keeps all that still holds. Use it to:

- add stored neighbors, computed here or in parts by *esgpfp neighbors*;
- add training, a taxonomy or GO's taxon constraints;
- change the search engine, or index again after the server's engine was upgraded.

The old reference is not changed. The description says what the new one holds.

@HELP_DOWNLOAD@
    ]]></help>
    <expand macro="citations"/>
</tool>
