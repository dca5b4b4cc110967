from dataclasses import replace
from typing import Any

import click

from esgpfp.commands.options import ReferenceLike, ResultsLike, command, file, reference
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import FilePath, ScoreSettings


def explain(
    protein: str,
    term: str,
    predictions: ResultsLike | None = None,
    *,
    reference: ReferenceLike,
    hits: ResultsLike | None = None,
    queries: FilePath | None = None,
    settings: ScoreSettings = ScoreSettings(),
) -> str:
    """Say why PROTEIN got its score for TERM, a GO id or name.

    RESULTS is the folder from `predict`. With --hits alone, they are scored by the options below.

    Args:
        protein: A query's id; if it is empty, the first.
        term: A GO id or name; if it is empty, the protein's best term in each aspect.
        predictions: The results to explain, in place of RESULTS: a folder, or a table of predictions.
        reference: The reference that they were made with.
        hits: The hits behind a table of predictions, or hits to score.
        queries: As for `score`, if the predictions needed it.
        settings: How to score `hits` if there are no predictions; with them, only `fam` may be set.

    >>> print(api.explain("Q63RL5", "urease activity", "test-data/stored", reference="test-data/reference"))
    Q63RL5: GO:0009039 urease activity (MFO)
    Score 0.9900 by blend: confidence high, basis homolog
    ...
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.results import Results
    from esgpfp.report.explanation import explanation
    from esgpfp.report.finished_run import FinishedRun

    if predictions is not None and replace(settings, fam=None) != ScoreSettings():
        raise UsageError("the predictions set the method and its options; leave out either them or the options")
    if predictions is not None:
        results = Results.of(predictions, "predictions", hits=hits)
    elif hits is not None:
        results = Results({"hits": Results.of(hits, "hits").tables["hits"]})
    else:
        raise UsageError("give the folder that `predict` wrote, or --hits")
    return explanation(FinishedRun(results, Reference.of(reference), settings.fam, queries, settings), protein, term)


def _explain(words: tuple[str, ...], predictions: str | None, **given: Any) -> str:
    if len(words) != 2 and (len(words) != 3 or predictions):
        raise UsageError("give RESULTS, PROTEIN and TERM; put a term's name in quotes")
    return explain(words[-2], words[-1], words[0] if len(words) == 3 else predictions, **given)


COMMAND = command(
    explain,
    click.Argument(["words"], nargs=-1, metavar="[RESULTS] PROTEIN TERM"),
    *(reference(), file("--hits"), file("--predictions"), file("--queries")),
    run=_explain,
    settings=ScoreSettings,
)
