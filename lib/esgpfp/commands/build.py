from collections.abc import Sequence
from typing import Any

import click

from esgpfp.commands.options import ReferenceLike, columns, command, file, output
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import BuildSettings, FilePath, Resources, listed


def build(
    *,
    output: FilePath,
    swissprot: bool = False,
    sequences: FilePath | None = None,
    ontology: FilePath | None = None,
    annotations: FilePath | None = None,
    taxonomy: FilePath | None = None,
    constraints: FilePath | None = None,
    settings: BuildSettings = BuildSettings(),
    resources: Resources = Resources(),
) -> None:
    """Make a reference from sequences, annotations and the ontology.

    Each source is a file or a URL.

    Args:
        swissprot: Fetch today's Swiss-Prot, GO, taxonomy and taxon constraints, for the sources that are not given.
        sequences: Protein FASTA, or a UniProt flat file.
        ontology: The Gene Ontology, such as go-basic.obo.
        output: The new reference's folder.
        annotations: GAF, GPAD or a table of proteins and terms. A UniProt flat file needs none.
        taxonomy: NCBI's taxdump.tar.gz, or its folder.
        constraints: GO's taxon constraints: a file, or a folder of them.
        settings: What to keep, and what to compute ahead.
        resources: Cores and memory.

    >>> api.build(
    ...     sequences="test-data/sequences.fasta.gz", annotations="test-data/annotations.tsv.gz",
    ...     ontology="test-data/go.obo.gz", output="sample", settings=api.BuildSettings(train=False))
    >>> len(api.Reference("sample"))
    1856
    """
    from esgpfp.building.content import Sources
    from esgpfp.building.stages import build_from_files
    from esgpfp.formats import downloads
    from esgpfp.formats.downloads import public

    rules = [constraints] if constraints else []
    if swissprot:
        sequences, ontology = sequences or public(downloads.SWISSPROT), ontology or public(downloads.ONTOLOGY)
        taxonomy, rules = taxonomy or public(downloads.TAXONOMY), rules or list(map(public, downloads.CONSTRAINTS))
    if not (sequences and ontology):
        raise UsageError("give --swissprot; or --sequences, --annotations and --ontology; or --from")
    build_from_files(Sources(sequences, annotations, ontology, taxonomy, rules), output, settings, resources)


def rebuild(
    source: ReferenceLike,
    *,
    output: FilePath,
    taxonomy: FilePath | None = None,
    constraints: FilePath | None = None,
    neighbor_shards: Sequence[FilePath] = (),
    settings: BuildSettings = BuildSettings(),
    resources: Resources = Resources(),
) -> None:
    """Index a reference again and add to it, keeping what still holds (`build --from`).

    Args:
        source: The reference to start from.
        output: The new reference's folder.
        taxonomy: NCBI's taxdump.tar.gz, or its folder.
        constraints: GO's taxon constraints: a file, or a folder of them.
        neighbor_shards: All the results of `neighbors`.
        settings: What to compute ahead.
        resources: Cores and memory.

    >>> api.rebuild("test-data/reference", output="faster", settings=api.BuildSettings(engine="mmseqs", train=False))
    >>> "engine: mmseqs" in api.info("faster")
    True
    """
    from esgpfp.building.stages import build_from_reference
    from esgpfp.core.reference import Reference

    if settings.evidence != "all" or settings.keep_unannotated:
        raise UsageError("--from keeps the reference's annotations; to choose others, build from the files")
    build_from_reference(
        Reference.of(source), output, taxonomy, constraints, listed(neighbor_shards), settings, resources
    )


def _build_or_rebuild(source: str | None, neighbor_shard: tuple[str, ...], **given: Any) -> None:
    files = {name: given.pop(name) for name in ("swissprot", "sequences", "annotations", "ontology")}
    if source and any(files.values()):
        raise UsageError("give either --from, or the sources to build from")
    if source:
        rebuild(source, neighbor_shards=neighbor_shard, **given)
    elif neighbor_shard:
        raise UsageError("--neighbor-shard needs --from, with the reference that the shards were made from")
    else:
        build(**files, **given)


COMMAND = command(
    build,
    click.Option(["--swissprot"], is_flag=True),
    *(file("--sequences"), file("--annotations"), file("--ontology"), file("--taxonomy", metavar="PATH")),
    file("--constraints", metavar="PATH"),
    file("--from", "source", metavar="REF", help="Start from this reference instead of from files."),
    file("--neighbor-shard", multiple=True, help="With --from: a result of `esgpfp neighbors`. Give each one."),
    output("REF"),
    columns(),
    run=_build_or_rebuild,
    settings=BuildSettings,
    resources=Resources,
)
