from collections.abc import Sequence

import click

from esgpfp.commands.options import ReferenceLike, ResultsLike, command, file, output, reference
from esgpfp.runtime.outputs import new_file
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath, listed


def report(
    predictions: ResultsLike,
    *,
    reference: ReferenceLike,
    output: FilePath,
    hits: ResultsLike | None = None,
    proteins: Sequence[str] = (),
    slim: FilePath | None = None,
    fam: FilePath | None = None,
    queries: FilePath | None = None,
) -> None:
    """Draw a PDF report of a proteome, and of chosen proteins.

    RESULTS is the folder from `predict`, or a table of predictions with --hits.

    Args:
        predictions: Results, their folder, or a table of predictions.
        reference: The reference that they were made with.
        output: The report.
        hits: The hits behind a table of predictions.
        proteins: Show these in detail; commas between, or repeated.  [default: all, if there are 10 or fewer]
        slim: A GO slim, or the name of a subset of the ontology.  [default: goslim_generic]
        fam: The FAM behind the predictions, if it is not the reference's.
        queries: As for `score`, if the predictions needed it.

    >>> api.report("test-data/stored", reference="test-data/reference", proteins="Q63RL5", output="urease.pdf")
    >>> open("urease.pdf", "rb").read(4)
    b'%PDF'
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.results import Results
    from esgpfp.report.document import write_report
    from esgpfp.report.finished_run import FinishedRun

    results = Results.of(predictions, "predictions", hits=hits)
    with new_file(output, [*results.tables.values(), reference, slim, fam, queries]) as staged:
        pages = write_report(
            staged, FinishedRun(results, Reference.of(reference), fam, queries), listed(proteins), slim
        )
    log.info(f"Wrote {count(pages, 'page')} to {output}")


COMMAND = command(
    report,
    *(click.Argument(["predictions"], metavar="RESULTS"), reference(), output("FILE.pdf"), file("--hits")),
    file("--protein", "proteins", metavar="ID", multiple=True),
    *(file("--slim", metavar="FILE|NAME"), file("--fam"), file("--queries")),
)
