import click

from esgpfp.commands.options import ReferenceLike, ResultsLike, command, file, output, reference
from esgpfp.registry import EXPORTS, METHODS, load
from esgpfp.runtime.outputs import new_file
from esgpfp.runtime.progress import log
from esgpfp.settings import ExportSettings, FilePath


def export(
    predictions: ResultsLike,
    *,
    reference: ReferenceLike,
    output: FilePath,
    settings: ExportSettings,
    genes: FilePath | None = None,
    taxa: FilePath | None = None,
) -> None:
    """Write predictions for CAFA or for an enrichment tool.

    RESULTS is the folder from `predict`, or a table of predictions.

    Args:
        predictions: Results, their folder, or a table of predictions.
        reference: The reference that they were made with.
        output: The file to write.
        settings: The format and its options.
        genes: gaf, pairs, topgo, gmt: a table of protein and gene, to merge isoforms.
        taxa: cafa: a table of target and taxon, for ids that do not show it.

    >>> gmt = api.ExportSettings(format="gmt")
    >>> api.export("test-data/stored", reference="test-data/reference", output="sets.gmt", settings=gmt)
    >>> "urease activity\\tQ63RL5" in open("sets.gmt").read()
    True
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.exports.export import Export
    from esgpfp.formats.results import Results
    from esgpfp.methods.method import Method

    reference, results = Reference.of(reference), Results.of(predictions, "predictions")
    with new_file(output, [*results.tables.values(), reference, genes, taxa]) as staged:
        scores, header = results.read_scores(reference)
        method = load(METHODS, header["method"]) if header.get("method") in METHODS else Method
        job = Export(results.name("predictions"), scores, header, reference, settings, method, genes, taxa)
        load(EXPORTS, settings.format)(staged, job)
    log.info(f"Wrote {output}")


COMMAND = command(
    export,
    *(click.Argument(["predictions"], metavar="RESULTS"), reference(), output("FILE"), file("--genes"), file("--taxa")),
    settings=ExportSettings,
)
