<tool id="esgpfp_neighbors" name="esgpfp neighbors" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of one part of a reference</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @LINK_REFERENCE@
        esgpfp-galaxy '$__tool_directory__/esgpfp_neighbors.xml' '$form'
            neighbors '$part' -r Reference -o shard @THREADS@
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="part" type="data" format="fasta" label="Part of the reference" help="The collection from 'esgpfp split'."/>
        <expand macro="reference"/>
    </inputs>
    <outputs>
        <data name="shard" format="binary" from_work_dir="shard" label="${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="part" value="queries.fasta" ftype="fasta"/>
            <expand macro="test_reference"/>
            <output name="shard" ftype="binary">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Searches one part of a reference against the whole of it. Stored neighbors spare ESG its second level of searches.
For a large reference, compute them in parallel: cut it up with *esgpfp split*, run this tool on the collection, and
give the results to *esgpfp rebuild*. The results are not meant to be read.
    ]]></help>
    <expand macro="citations"/>
</tool>
