<tool id="esgpfp_split" name="esgpfp split" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>sequences into parts for parallel jobs</description>
    <macros>
        <import>macros.xml</import>
        <token name="@WHOLE@">#echo $on_string or $what.reference.entry.fields.name#</token>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #if $what.kind == 'reference'
            #set $reference = $what.reference
            @LINK_REFERENCE@
        #end if
        esgpfp-galaxy '$__tool_directory__/esgpfp_split.xml' '$form' --to '$listing'
            split --parts $parts -o parts
            #if $what.kind == 'reference'
                -r Reference
            #else
                '$what.queries'
                #if str($what.genetic_code)
                    --genetic-code $what.genetic_code
                #end if
            #end if
            &&
        (cd parts && grep -Hc '^>' part_*.fasta) | sed 's/.fasta:/: /; s/\$/ sequences/; s/: 1 sequences/: 1 sequence/' > '$listing'
        @DONE@
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <conditional name="what">
            <param name="kind" type="select" label="What to split">
                <option value="queries">Proteins to predict</option>
                <option value="reference">A reference, to compute its neighbors</option>
            </param>
            <when value="queries">
                <expand macro="queries"/>
                <expand macro="genetic_code"/>
            </when>
            <when value="reference">
                <expand macro="reference"/>
            </when>
        </conditional>
        <param argument="--parts" type="integer" min="1" max="9999" value="4" label="Number of parts" help="About 5,000 to 50,000 proteins in each is efficient."/>
    </inputs>
    <outputs>
        <collection name="pieces" type="list" label="${tool.name} on @WHOLE@">
            <discover_datasets pattern="(?P&lt;designation&gt;part_\d+)\.fasta" directory="parts" format="fasta"/>
        </collection>
        <!-- A collection cannot show why its job failed. -->
        <expand macro="text" name="listing" label="${tool.name} on @WHOLE@: sizes of the parts"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="what">
                <param name="kind" value="queries"/>
                <param name="queries" value="queries.fasta" ftype="fasta"/>
            </conditional>
            <param name="parts" value="3"/>
            <output_collection name="pieces" type="list" count="3">
                <element name="part_0001">
                    <assert_contents>
                        <has_text text="&gt;" n="2"/>
                        <has_text text="&gt;A7UXE4 esgpfp-part=1/3@"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="listing">
                <assert_contents>
                    <has_line line="part_0003: 2 sequences"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts a FASTA file into a collection of smaller ones, in order. Run *esgpfp predict* on the collection, so that
Galaxy spreads the parts over its cluster, and join the results with *esgpfp merge*. Each part carries a sample of the
whole, from which the organism is inferred, so the result is the same as from one job.

It can also cut up a reference's own sequences for *esgpfp neighbors*.
    ]]></help>
    <expand macro="citations"/>
</tool>
