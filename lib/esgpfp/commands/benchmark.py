from esgpfp.commands.options import columns, command, file, output
from esgpfp.runtime.errors import UsageError
from esgpfp.runtime.outputs import new_files
from esgpfp.runtime.process import scratch_folder
from esgpfp.runtime.progress import log
from esgpfp.settings import BenchmarkSettings, FilePath, Resources


def benchmark(
    *,
    sequences: FilePath,
    ontology: FilePath,
    output: FilePath,
    annotations: FilePath | None = None,
    taxonomy: FilePath | None = None,
    later: FilePath | None = None,
    settings: BenchmarkSettings = BenchmarkSettings(),
    resources: Resources = Resources(),
) -> None:
    """Make a fair test set: a seeded hold-out, or a CAFA time split.

    Args:
        sequences: Protein FASTA, or a UniProt flat file.
        ontology: The Gene Ontology.
        output: A folder for the targets, the truth, and the files to build a reference from.
        annotations: As for `build`. In a time split, the earlier release.
        taxonomy: NCBI's taxdump.tar.gz, or its folder.
        later: Time split: a later release of the annotations.
        settings: How targets are chosen.
        resources: Cores and memory.

    >>> api.benchmark(
    ...     sequences="test-data/sequences.fasta.gz", annotations="test-data/annotations.tsv.gz",
    ...     ontology="test-data/go.obo.gz", output="test", settings=api.BenchmarkSettings(per_species=30))
    >>> open("test/targets.fasta").read().count(">")
    30
    """
    from esgpfp.building.benchmark import FILES, TIME_SPLIT_FILES, Benchmark
    from esgpfp.building.content import Sources

    if later and settings.date:
        raise UsageError("give --later or --date, not both")
    searches = settings.require_hit or settings.max_identity is not None
    if (later or settings.date) and (searches or settings.hold_out):
        raise UsageError("--hold-out, --require-hit and --max-identity are for a hold-out, not a time split")
    if searches and settings.hold_out:
        raise UsageError("--require-hit and --max-identity would count hits in the clade; leave out them or --hold-out")
    sources = Sources(sequences, annotations, ontology, taxonomy)
    kinds, optional = dict.fromkeys(FILES, "benchmark"), () if later or settings.date else TIME_SPLIT_FILES
    with new_files(output, kinds, [*sources, later], optional) as folder, scratch_folder() as scratch:
        data = Benchmark(sources.fetched(), folder, settings, resources)
        if later or settings.date:
            data.split_by_time(later)
        else:
            data.hold_out(scratch)
    log.info(f"Wrote the benchmark to {output}")


COMMAND = command(
    benchmark,
    *(file("--sequences", required=True), file("--annotations"), file("--ontology", required=True)),
    *(file("--taxonomy", metavar="PATH"), output("DIR"), file("--later"), columns()),
    settings=BenchmarkSettings,
    resources=Resources,
)
