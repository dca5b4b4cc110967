"""An evaluation's tables: each method's measures, overall and by group, and tests between methods."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Array, Matrix, to_numpy
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.scores import Scores
from esgpfp.evaluation.evaluator import Evaluator, Outcome, interval
from esgpfp.runtime.progress import count, log

TABLES = ("summary", "curves", "terms", "groups", "proteins", "depth", "comparisons")
COMPARED = (
    "fmax",
    "wfmax",
    "smin",
    "confident_f",
    "funsim",
    "precision",
    "recall",
    "sequence_coverage",
    "domain_recall",
)


def evaluation_tables(
    methods: Iterable[tuple[str, Scores]], evaluator: Evaluator, proteins: pa.Array, groups: dict[str, Array]
) -> dict[str, pd.DataFrame]:
    """Those of TABLES that were asked for. `methods` are names with their scores, and are read one at a time."""
    settings, ontology = evaluator.settings, evaluator.ontology
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    outcomes: dict[str, Outcome] = {}

    def add(table: str, rows: pd.DataFrame, **labels: str) -> None:
        parts[table].append(rows.assign(**labels)[[*labels, *rows]])

    for name, scores in methods:
        units, confident = scores.units, scores.confident(settings.cutoffs[0])
        _warn_of_own_terms(name, scores, evaluator)
        outcome = outcomes[name] = evaluator.evaluate(units, confident)
        add("summary", outcome.summary, method=name)
        add("curves", outcome.curves, method=name)
        term = outcome.terms["term"].to_numpy()
        about = {"aspect": np.array(ASPECTS)[ontology.aspect[term]], "name": ontology.names.take(term).to_pandas()}
        add("terms", outcome.terms.assign(term=ontology.ids.take(term).to_pandas(), **about), method=name)
        for benchmark, summary in outcome.benchmarks.items():
            add("groups", summary, method=name, group=benchmark)
        for group, members in groups.items():
            own = replace(evaluator, truth=evaluator.truth.take(members)).evaluate(units[members], confident[members])
            add("groups", own.summary, method=name, group=group)
        if settings.per_protein:
            rows = evaluator.per_protein(units, outcome.curves)
            add("proteins", rows.assign(protein=to_numpy(proteins)[rows["protein"]]), method=name)
        if settings.by_depth:
            add("depth", evaluator.by_depth(units), method=name)
    if settings.bootstrap and len(outcomes) > 1:
        add("comparisons", _paired_tests(outcomes))
    return {table: pd.concat(rows, ignore_index=True) for table, rows in parts.items()}


def _warn_of_own_terms(method: str, scores: Scores, evaluator: Evaluator) -> None:
    truth, ontology = evaluator.truth, evaluator.ontology
    given_away = ontology.informative(truth.without_known(Matrix(scores.own.multiply(truth.terms))))
    if targets := np.count_nonzero(np.diff(given_away.indptr)):
        log.warning(
            f"Warning: for {targets:,} of {count(len(scores.proteins), 'target')}, {method} took true terms from the "
            "target's own entry in the reference; to measure it on new proteins, predict with --exclude-self"
        )


def _paired_tests(outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """For each two methods, the difference with its interval and a two-sided P-value from the resamples."""
    rows = []
    for (name, first), (other, second) in combinations(outcomes.items(), 2):
        for key in (key for key in first.resampled if key[1] in COMPARED):
            difference = (first.observed[key].values - second.observed[key].values).item()
            differences = (first.resampled[key].values - second.resampled[key].values).round(12)
            rarer = min((differences <= 0).sum(), (differences >= 0).sum())
            p_value = min(1, 2 * (rarer + 1) / (len(differences) + 1))
            rows.append((name, other, *key, difference, *interval(differences), p_value))
    columns = ["method", "against", "aspect", "metric", "cutoff", "difference", "low", "high", "p_value"]
    return pd.DataFrame(rows, columns=columns).astype({"cutoff": float})
