"""Commands that make a reference or read from one."""

from typing import Any

import click

from esgpfp.cli import options
from esgpfp.cli.options import setting, take
from esgpfp.errors import UsageError
from esgpfp.settings import ENGINES, EVIDENCE_FILTERS, LABELS, BuildSettings, FamSettings, Resources


@click.command()
@options.file("--sequences", "Protein FASTA, or a UniProt flat file.")
@options.file("--annotations", "GAF, GPAD or a table of proteins and terms. A UniProt flat file needs none.")
@options.file("--ontology", "The Gene Ontology, such as go-basic.obo.")
@click.option("--taxonomy", metavar="PATH", help="NCBI's taxdump.tar.gz or its folder, for --taxon.")
@click.option("--from", "source", metavar="REF", help="Start from this reference instead of from files.")
@options.output("REF", "The new reference's folder.")
@setting(BuildSettings, "engine", ENGINES, "[default: mmseqs; hmmer for a small reference if it is missing]")
@setting(BuildSettings, "evidence", EVIDENCE_FILTERS, "Which annotations to keep.")
@setting(BuildSettings, "keep_unannotated", bool, "Keep sequences with no annotation.")
@setting(BuildSettings, "neighbors", bool, "Store each protein's own hits, so that ESG needs one search a query.")
@options.file("--neighbor-shard", "With --from: a result of `esgpfp neighbors`. Give each one.", multiple=True)
@click.option("--train/--no-train", default=True, help="Fit the blend and PFP's expected accuracy.")
@setting(BuildSettings, "train_size", int, "Proteins to train on.  [default: what suits the engine]")
@setting(BuildSettings, "labels", LABELS, "What training counts as true; auto is experimental if there is enough.")
@setting(BuildSettings, "seed", int, "Chooses the training sample.")
@options.resources
def build(source: str | None, neighbor_shard: tuple[str, ...], **given: Any) -> None:
    """Make a reference from sequences, annotations and the ontology."""
    files = {name: given.pop(name) for name in ("sequences", "annotations", "ontology")}
    if source and any(files.values()):
        raise UsageError("give either --from, or --sequences, --annotations and --ontology")
    if not source and not (files["sequences"] and files["ontology"]):
        raise UsageError("give --sequences, --annotations and --ontology, or --from")
    if neighbor_shard and not source:
        raise UsageError("--neighbor-shard needs --from, with the reference that the shards were made from")
    from esgpfp.steps import building

    settings, resources = take(BuildSettings, given), take(Resources, given)
    if source:
        building.rebuild(source, neighbor_shards=neighbor_shard, settings=settings, resources=resources, **given)
    else:
        building.build(settings=settings, resources=resources, **files, **given)


@click.command()
@options.reference()
@options.output("FAM", "The table of associations.")
@setting(FamSettings, "min_probability", float, "Leave out weaker associations.")
@setting(FamSettings, "min_count", int, "Leave out pairs that fewer proteins share.")
@setting(FamSettings, "pseudo_count", float, "The e of the paper's Eq. 6.")
@click.option("--threads", type=int, expose_value=False, help="Accepted, but one core is enough.")
def fam(**given: Any) -> None:
    """Write the FAM: which of a reference's terms occur together."""
    from esgpfp.steps import associating

    associating.fam(settings=take(FamSettings, given), **given)


@click.command()
@options.reference()
def info(reference: str) -> None:
    """Describe a reference, with the report card of its training."""
    from esgpfp.steps import describing

    click.echo(describing.info(reference))


COMMANDS = [build, info, fam]
