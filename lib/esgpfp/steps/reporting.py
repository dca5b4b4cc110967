"""`report`: a PDF about a set of predictions, and about some of its proteins in detail."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from esgpfp.arrays import Array, to_numpy
from esgpfp.errors import InputError, UsageError, examples
from esgpfp.formats.text import require_rereadable
from esgpfp.formats.two_columns import read_slim
from esgpfp.hits import Hits
from esgpfp.limits import MAX_PROTEINS_IN_DETAIL
from esgpfp.methods.explanation import Case
from esgpfp.methods.summary import statuses
from esgpfp.ontology import Ontology
from esgpfp.outputs import new_file
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.scores import Scores
from esgpfp.settings import FilePath, listed
from esgpfp.steps.opening import HitSource, open_hits
from esgpfp.steps.reopening import hits_named, method_behind, read_predictions
from esgpfp.vocabulary import CONFIDENCES, CONFIDENT

FEW_PROTEINS = 10
DEFAULT_SLIM = "goslim_generic"


def report(
    predictions: FilePath,
    *,
    hits: FilePath,
    reference: FilePath,
    output: FilePath,
    proteins: Sequence[str] = (),
    slim: FilePath | None = None,
    fam: FilePath | None = None,
    queries: FilePath | None = None,
) -> None:
    """`proteins` get pages of their own, as all do when there are few. `slim` is a file or a subset's name."""
    from matplotlib.backends.backend_pdf import PdfPages

    from esgpfp.report.page import Page
    from esgpfp.report.protein import protein_pages
    from esgpfp.report.proteome import Proteome, proteome_pages
    from esgpfp.report.style import PDF_METADATA, house_style

    proteins = listed(proteins)
    if len(proteins) > MAX_PROTEINS_IN_DETAIL:
        raise UsageError(f"a report shows at most {MAX_PROTEINS_IN_DETAIL} proteins in detail; make several")
    require_rereadable(predictions)
    opened = Reference(reference)
    with new_file(output, [predictions, hits, reference, slim, fam, queries]) as staged:
        slim_terms, slim_name = _slim(slim, opened.ontology)
        source = open_hits(hits, opened, queries)
        method = method_behind(predictions, source, opened, fam)
        scores, facts = read_predictions(predictions, opened)
        confident, high = (
            scores.where(np.isin(scores.confidence, [CONFIDENCES.index(word) for word in words]))
            for words in (CONFIDENT, ["high"])
        )
        status, chosen = _survey(source, scores, np.diff(confident.indptr) > 0, proteins, hits)

        def pages() -> Iterator[Page]:
            yield from proteome_pages(Proteome(status, confident, high, slim_terms, slim_name), opened, facts)
            graph = method.setup.graph or (source.graph() if chosen and source.search.levels_available > 1 else None)
            for own in chosen:
                case = Case.of(own, method)
                yield from protein_pages(
                    case, status[own.queries[0]], opened, graph, source.search.settings.hits_per_level
                )

        with house_style(), warnings.catch_warnings(), PdfPages(staged, metadata=PDF_METADATA) as pdf:
            warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
            for page in pages():
                pdf.savefig(page.figure)
            written = pdf.get_pagecount()
    log.info(f"Wrote {count(written, 'page')} to {output}")


def _survey(
    source: HitSource, scores: Scores, is_annotated: Array, names: Sequence[str], path: FilePath
) -> tuple[pd.Series, list[Hits]]:
    """Every query's status, and the hits of those to show in detail."""
    predicted = to_numpy(scores.proteins)
    annotated = set(predicted[is_annotated])
    status: dict[str, str] = {}
    named: dict[str, Hits] = {}
    leading: list[Hits] = []
    for batch in source.batches:
        own = pd.Series(np.flatnonzero([query in annotated for query in batch.queries]))
        status.update(zip(batch.queries, statuses(batch, own), strict=True))
        named.update(hits_named(batch, names))
        if len(status) <= FEW_PROTEINS:
            leading += [hits for _, hits in hits_named(batch, batch.queries)]
    if missing := [name for name in (*names, *predicted) if name not in status and name not in named]:
        raise InputError(
            f"has no query {examples(missing)}; give the hits behind these predictions, and ids from them", path
        )
    chosen = [named[name] for name in dict.fromkeys(names)] or (leading if len(status) <= FEW_PROTEINS else [])
    return pd.Series(status), chosen


def _slim(slim: FilePath | None, ontology: Ontology) -> tuple[Array, str]:
    if slim is not None and Path(slim).is_file():
        terms, name = read_slim(slim, ontology), "the given GO slim"
    else:
        name, subsets = str(slim or DEFAULT_SLIM), to_numpy(ontology.subsets.flatten())
        terms = to_numpy(pc.list_parent_indices(ontology.subsets))[subsets == name]
        if slim is not None and not len(terms):
            raise InputError(
                f"is neither a file nor a subset of the ontology (it has: {', '.join(sorted(set(subsets))) or 'none'})",
                slim,
            )
        if not len(terms):
            terms, name = np.flatnonzero(ontology.depth == 2), f"depth 2 (the ontology has no {DEFAULT_SLIM})"
    return terms[ontology.depth[terms] > 0], name
