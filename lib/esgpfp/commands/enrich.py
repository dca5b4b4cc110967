from collections.abc import Iterable
from contextlib import ExitStack
from os import PathLike
from typing import TYPE_CHECKING

import click

from esgpfp.commands.options import ReferenceLike, ResultsLike, columns, command, file, output, plot_format, reference
from esgpfp.runtime.outputs import new_file
from esgpfp.runtime.progress import count, log
from esgpfp.settings import EnrichSettings, ExportSettings, FilePath

if TYPE_CHECKING:
    import pandas as pd


def enrich(
    predictions: ResultsLike,
    *,
    reference: ReferenceLike,
    study: FilePath | Iterable[str],
    output: FilePath | None = None,
    population: FilePath | Iterable[str] | None = None,
    genes: FilePath | None = None,
    summary: FilePath | None = None,
    plot: FilePath | None = None,
    settings: EnrichSettings = EnrichSettings(),
) -> "pd.DataFrame":
    """Find the terms that are enriched in a list of genes.

    RESULTS is the folder from `predict`, or a table of predictions.

    Args:
        predictions: Results, their folder, or a table of predictions.
        reference: The reference that they were made with.
        study: The ids of interest, one a line.
            Or a list of them.
        output: The table of terms, the most significant first.
        population: The ids of all that were measured.  [default: every query]
        genes: If the lists name genes: a table of protein and gene, a GFF3 or GTF, or Ensembl's or Trinity's FASTA.
        summary: The summary that goes with a table of predictions, which also lists the queries that have none.
        plot: Draw the leading terms, as .pdf or .png.
        settings: Which terms count.

    >>> table = api.enrich("test-data/stored", reference="test-data/reference", study=["A4J9Q0"])
    >>> table.query("name == 'translation'")[["study_count", "population_count", "genes"]].to_numpy().tolist()
    [[1, 1, 'A4J9Q0']]
    """
    from esgpfp.core.reference import Reference
    from esgpfp.evaluation.enrichment import enriched_terms
    from esgpfp.formats.exports.export import Export
    from esgpfp.formats.id_lists import listed_among, read_ids
    from esgpfp.formats.results import Results
    from esgpfp.formats.table import write_plain

    reference, results = Reference.of(reference), Results.of(predictions, "predictions", summary=summary)
    kind, given = plot and plot_format(plot), [*results.tables.values(), reference, study, population, genes]
    with ExitStack() as stack:
        staged, staged_plot = (stack.enter_context(new_file(path, given)) if path else None for path in (output, plot))
        choice = ExportSettings(format="pairs", confidence=settings.confidence)
        export = Export(results, results.read_scores(reference)[0], reference, choice, genes=genes)
        names, terms = export.confident_terms("ancestors")
        in_study, measured = (
            listed_among(read_ids(ids), names, ids)
            if isinstance(ids, str | PathLike)
            else listed_among(names.to_pylist() if ids is None else list(map(str, ids)), names, "the list")
            for ids in (study, population)
        )
        if strays := (in_study & ~measured).sum():
            log.info(f"Added to the population {count(strays, 'id')} of the study that it lacked")
        rows = (measured | in_study).nonzero()[0]
        table = enriched_terms(names.take(rows).to_pylist(), terms[rows], in_study[rows], reference.ontology)
        if staged:
            write_plain(staged, table)
        if staged_plot:
            from esgpfp.report.enrichment import plot_enrichment

            plot_enrichment(staged_plot, str(kind), table, reference, settings.fdr)
    found = count((table["fdr"] <= settings.fdr).sum(), "term")
    log.info(f"{found} enriched at an FDR of {settings.fdr:g}, in {in_study.sum():,} of {count(len(rows), 'id')}")
    return table


COMMAND = command(
    enrich,
    *(click.Argument(["predictions"], metavar="RESULTS"), reference(), output("FILE"), file("--study", required=True)),
    *map(file, ("--population", "--genes", "--summary", "--plot")),
    columns(),
    settings=EnrichSettings,
)
