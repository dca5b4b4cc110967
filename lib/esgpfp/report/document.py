"""The PDF about a set of predictions, and about some of its proteins in detail."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.backends.backend_pdf import PdfPages

from esgpfp.core.arrays import to_numpy
from esgpfp.core.filler import informative
from esgpfp.core.hits import Hits
from esgpfp.core.scores import Scores
from esgpfp.core.vocabulary import CONFIDENT
from esgpfp.formats.slim import slim_terms
from esgpfp.methods.summary import statuses
from esgpfp.report.finished_run import FinishedRun, hits_named
from esgpfp.report.page import Page
from esgpfp.report.protein import protein_pages
from esgpfp.report.proteome import Proteome, proteome_pages
from esgpfp.report.style import PDF_METADATA, house_style
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.limits import MAX_PROTEINS_IN_DETAIL
from esgpfp.settings import FilePath

FEW_PROTEINS = 10


def write_report(path: Path, run: FinishedRun, proteins: Sequence[str], slim: FilePath | None) -> int:
    """`proteins` get pages of their own, as all do when there are few. Gives the number of pages."""
    if sum(len(_between_commas(name)) for name in proteins) > MAX_PROTEINS_IN_DETAIL:
        raise UsageError(f"a report shows at most {MAX_PROTEINS_IN_DETAIL} proteins in detail; make several")
    reference, source, scores = run.reference, run.source, run.scores
    assert scores is not None
    categories, slim_name = slim_terms(slim, reference)
    confident = scores.graded(CONFIDENT)
    shown = informative(confident, reference)
    annotated, general = (set(to_numpy(scores.proteins)[np.diff(own.indptr) > 0]) for own in (shown, confident))
    status, chosen = _survey(run, scores, annotated, general, proteins)
    cases = [run.case(hits) for hits in chosen]

    def pages() -> Iterator[Page]:
        organism = run.scorer.organisms.description() if run.scorer.organisms else None
        proteome = Proteome(status, shown, shown.multiply(scores.graded(["high"])), categories, slim_name, organism)
        yield from proteome_pages(proteome, reference, run.header, run.scorer.method.citation)
        graph = source.graph() if cases and source.search.levels_available > 1 else None
        for case in cases:
            own = status[case.hits.queries[0]]
            yield from protein_pages(case, own, reference, graph, source.search.settings.hits_per_level)

    with house_style(), warnings.catch_warnings(), PdfPages(path, metadata=PDF_METADATA) as pdf:
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        for page in pages():
            pdf.savefig(page.figure)
        return pdf.get_pagecount()


def _survey(
    run: FinishedRun, scores: Scores, annotated: set[str], confident: set[str], names: Sequence[str]
) -> tuple[pd.Series, list[Hits]]:
    """Every query's status, and the hits of those to show in detail."""
    predicted = to_numpy(scores.proteins)
    status: dict[str, str] = {}
    named: dict[str, Hits] = {}
    leading: list[Hits] = []
    readings = [own for name in names for own in (name, *_between_commas(name))]
    for batch in run.source.batches:
        marks = (np.array([query in own for query in batch.queries]) for own in (annotated, confident))
        status.update(zip(batch.queries, statuses(batch, *marks), strict=True))
        named.update(hits_named(batch, readings))
        leading += [hits for _, hits in hits_named(batch, batch.queries[: FEW_PROTEINS - len(leading)])]
    if missing := [name for name in predicted if name not in status]:
        raise InputError(f"has no query {examples(missing)}; give the hits behind these predictions", run.hits_name)
    # An id may itself have a comma.
    names = [own for name in names for own in ([name] if name in named else _between_commas(name))]
    if missing := [name for name in names if name not in named]:
        raise InputError(f"has no query {examples(missing)}; give ids as the summary has them", run.hits_name)
    for hits in leading:  # refuses hits that do not give these predictions
        run.case(hits)
    chosen = [named[name] for name in dict.fromkeys(names)] or (leading if len(status) <= FEW_PROTEINS else [])
    return pd.Series(status), chosen


def _between_commas(text: str) -> list[str]:
    return text.replace(",", " ").split()
