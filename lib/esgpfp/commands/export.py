import click

from esgpfp.commands.options import ReferenceLike, ResultsLike, columns, command, file, output, reference
from esgpfp.registry import EXPORTS, METHODS, load
from esgpfp.runtime.outputs import is_stream, new_file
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
    gff: FilePath | None = None,
    slim: FilePath | None = None,
    summary: FilePath | None = None,
) -> None:
    """Write predictions into gene models, for an enrichment tool, or for CAFA.

    RESULTS is the folder from `predict`, or a table of predictions.

    Args:
        predictions: Results, their folder, or a table of predictions.
        reference: The reference that they were made with.
        output: The file to write.
        settings: The format and its options.
        genes: To merge isoforms: a table of protein and gene, a GFF3 or GTF, or Ensembl's or Trinity's FASTA.
        taxa: cafa: a table of target and taxon, for ids that do not show it.
        gff: gff3: the GFF3 or GTF to annotate.  [default: the genes that `predict` called]
        slim: slim: a GO slim, or the name of a subset of the ontology.  [default: goslim_generic]
        summary: The summary that goes with a table of predictions, for products, symbols and EC numbers.

    >>> gmt = api.ExportSettings(format="gmt")
    >>> api.export("test-data/stored", reference="test-data/reference", output="sets.gmt", settings=gmt)
    >>> "urease activity\\tQ63RL5" in open("sets.gmt").read()
    True
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.exports.export import Export
    from esgpfp.formats.results import Results

    reference, results = Reference.of(reference), Results.of(predictions, "predictions", summary=summary)
    with new_file(
        output, [*results.tables.values(), reference, genes, taxa, gff, slim, results.called_genes]
    ) as staged:
        scores, header = results.read_scores(reference)
        method = load(METHODS, header["method"]) if header.get("method") in METHODS else None
        job = Export(results, scores, reference, settings, method, genes, taxa, gff, slim, not is_stream(output))
        load(EXPORTS, settings.format)(staged, job)
    log.info(f"Wrote {output}")


COMMAND = command(
    export,
    *(click.Argument(["predictions"], metavar="RESULTS"), reference(), output("FILE")),
    *(file("--gff"), file("--genes"), file("--taxa"), file("--slim", metavar="FILE|NAME"), file("--summary")),
    columns(),
    settings=ExportSettings,
)
