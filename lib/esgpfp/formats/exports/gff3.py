"""The user's gene models, with each protein's product, gene symbol, EC numbers and terms."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow.compute as pc

from esgpfp.core.arrays import to_lists
from esgpfp.formats.exports.export import Export
from esgpfp.formats.gff import Attributes, GeneModels, add_to_gff3, escaped_seqid
from esgpfp.formats.table import open_output
from esgpfp.runtime.errors import UsageError
from esgpfp.runtime.progress import count, log


def write_gff3(path: Path, export: Export) -> None:
    source = export.gff or export.results.called_genes
    if export.genes:
        raise UsageError("gene models are annotated protein by protein; leave out --genes")
    if not (source or export.settings.protein_features):
        raise UsageError("give --gff, the GFF3 or GTF file that the proteins came from, or --protein-features")
    attributes = _attributes(export)
    lines = _on_models(GeneModels(source), attributes) if source else _on_proteins(export, attributes)
    with open_output(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


def _attributes(export: Export) -> dict[str, Attributes]:
    names, terms = export.confident_terms("specific")
    ids = to_lists(terms, export.reference.ontology.ids.take(terms.indices))
    terms_of = dict(zip(names.to_pylist(), pc.binary_join(ids, ",").to_pylist(), strict=True))
    found: dict[str, Attributes] = {}
    for protein, product, gene, ec in export.summary(["product", "gene", "ec"], required=True).itertuples():
        values = {"product": [product], "gene": [gene], "ec_number": ec.split(",")}
        values["Ontology_term"] = terms_of.get(protein, "").split(",")
        found[protein] = {tag: own for tag, own in values.items() if own != [""]}
    return found


def _on_models(models: GeneModels, attributes: dict[str, Attributes]) -> Iterator[str]:
    added: dict[int, Attributes] = {}
    matches = models.match(attributes)
    for protein, model in ((protein, model) for protein, own in matches.items() for model in own):
        added |= dict.fromkeys(model.lines if attributes[protein] else (), attributes[protein])
        if "gene" in attributes[protein]:  # NCBI reads the symbol from the gene
            added |= {line: {"gene": attributes[protein]["gene"]} for line in model.gene_lines if line not in added}
    log.info(f"Annotated the features of {count(sum(map(bool, matches.values())), 'protein')}")
    return models.with_attributes(added)


def _on_proteins(export: Export, attributes: dict[str, Attributes]) -> Iterator[str]:
    yield "##gff-version 3"
    for protein, length in export.summary(["length"])["length"].dropna().items():
        if length:
            text = add_to_gff3(".", {"ID": [protein], **attributes[protein]})
            yield f"{escaped_seqid(protein)}\tesgpfp\tpolypeptide\t1\t{length}\t.\t.\t.\t{text}"
