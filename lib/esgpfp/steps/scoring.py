"""`score` and `predict`: hits, or sequences, become predictions."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pandas as pd

from esgpfp.errors import UsageError
from esgpfp.formats import predictions as predictions_format
from esgpfp.formats.hits import search_facts
from esgpfp.formats.table import Facts, frame_text, heading, open_output, reference_facts
from esgpfp.hits import Hits
from esgpfp.methods import METHOD_OPTIONS
from esgpfp.methods import summary as summaries
from esgpfp.methods.method import Method
from esgpfp.methods.predictions import prediction_rows
from esgpfp.outputs import new_file, new_files
from esgpfp.parallel import ordered_map
from esgpfp.progress import count, log, progress
from esgpfp.reference import Reference
from esgpfp.settings import FilePath, Resources, ScoreSettings, SearchSettings
from esgpfp.steps.opening import HitSource, open_hits, open_method, with_method
from esgpfp.steps.searching import describe, write_hits

PREDICT_FILES = {f"{kind}.tsv": kind for kind in ("hits", "predictions", "summary")}


def score(
    hits: FilePath,
    *,
    reference: FilePath,
    output: FilePath,
    summary: FilePath | None = None,
    queries: FilePath | None = None,
    settings: ScoreSettings = ScoreSettings(),
    resources: Resources = Resources(),
) -> None:
    """Turn hits into predictions. `queries` is for another program's hits, which omit queries with none."""
    if summary is not None and Path(summary).resolve() == Path(output).resolve():
        raise UsageError("give --summary and -o different names")
    opened, inputs = Reference(reference), [hits, reference, queries, settings.fam]
    with ExitStack() as stack:
        staged = stack.enter_context(new_file(output, inputs))
        staged_summary = stack.enter_context(new_file(summary, inputs)) if summary else None
        source = open_hits(hits, opened, queries)
        _write_scores(source, opened, staged, staged_summary, with_method(settings, opened, source.search), resources)
    log.info(f"Wrote {output}")


def predict(
    queries: FilePath,
    *,
    reference: FilePath,
    output: FilePath,
    searching: SearchSettings = SearchSettings(),
    scoring: ScoreSettings = ScoreSettings(),
    resources: Resources = Resources(),
) -> None:
    """`search` and `score` in one go. The folder `output` gets hits.tsv, predictions.tsv and summary.tsv."""
    opened = Reference(reference)
    scoring = with_method(scoring, opened, describe(opened, searching))
    if scoring.method != "esg":  # no other method looks past level 1
        searching = replace(searching, levels=1)
    # Whatever scoring would refuse is refused before the search.
    open_method(opened, scoring, describe(opened, searching), lambda: None)
    with new_files(output, PREDICT_FILES, [queries, reference, scoring.fam]) as folder:
        hits, predictions, summary = (folder / name for name in PREDICT_FILES)
        write_hits(queries, opened, hits, searching, resources)
        _write_scores(open_hits(hits, opened), opened, predictions, summary, scoring, resources)
    log.info(f"Wrote {', '.join(PREDICT_FILES)} to {output}")


def _scoring_facts(method: Method) -> Facts:
    settings, taxon_filter = method.settings, method.setup.taxon_filter
    optional = {"top-k": settings.top_k, "ignore-better-than": settings.ignore_better_than}
    searched = search_facts(method.setup.search)
    return {
        **reference_facts(method.reference),
        **{key: searched[key] for key in ("engine", "sensitivity", "exclude-self")},
        "method": settings.method,
        **method.facts(),
        "min-score": settings.min_score,
        "taxon": "none" if taxon_filter is None else taxon_filter.taxon,
        **{key: value for key, value in optional.items() if value},
    }


def _notes(method: Method) -> Iterator[str]:
    settings, taxon_filter = method.settings, method.setup.taxon_filter
    if method.setup.search.engine == "imported" and method.facts().get("use-levels") == 1:
        yield "ESG uses one level, since the hits come from another program"
    given = {name for name in METHOD_OPTIONS if getattr(settings, name) != getattr(ScoreSettings, name)}
    if unused := sorted(f"--{name.replace('_', '-')}" for name in given - method.options):
        yield f"The method {settings.method} does not use {', '.join(unused)}"
    yield from filter(None, [method.note, taxon_filter.note if taxon_filter else None])


def _write_scores(
    source: HitSource,
    reference: Reference,
    path: Path,
    summary: Path | None,
    settings: ScoreSettings,
    resources: Resources,
) -> None:
    method = open_method(reference, settings, source.search, source.graph)
    for note in _notes(method):
        log.info(note)
    facts = _scoring_facts(method)

    def work(hits: Hits) -> tuple[bytes, pd.DataFrame]:
        rows, _ = prediction_rows(hits, method)
        text = predictions_format.predictions_text(hits.queries, rows, reference, method.columns)
        return text, summaries.summarize(hits, rows, reference)

    statuses: Counter[str] = Counter()
    with ExitStack() as stack:
        columns = (*predictions_format.COLUMNS, *method.columns)
        file = stack.enter_context(open_output(path, heading("predictions", facts, columns)))
        summary_start = heading("summary", facts, summaries.COLUMNS)
        summary_file = summary and stack.enter_context(open_output(summary, summary_start))
        advance = stack.enter_context(progress("Scoring", None))
        for text, table in ordered_map(work, source.batches, resources.workers):
            file.write(text)
            if summary_file:
                summary_file.write(frame_text(table))
            statuses.update(table["status"])
            advance(len(table))
    total, annotated = statuses.total(), statuses.pop(summaries.ANNOTATED, 0)
    reasons = ", ".join(f"{reason}: {number:,}" for reason, number in statuses.most_common())
    log.info(f"Confident terms for {annotated:,} of {count(total, 'protein')}" + (f" ({reasons})" if reasons else ""))
