"""One method against one truth, a few proteins at a time, with resampling for intervals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, divide
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.core.propagation import UNIT, to_units
from esgpfp.core.scores import best_entries, chunks
from esgpfp.evaluation import agreement, cafa, depth, papers
from esgpfp.evaluation.tallies import ALL, Quantities, Truth, grid
from esgpfp.runtime.parallel import ordered_map
from esgpfp.settings import EvaluateSettings

AVERAGED = ("fmax", "wfmax", "smin", "coverage", "aupr", "term_auc", *agreement.MEASURES)


class Measure(NamedTuple):
    values: Array  # one for each resample
    threshold: float | None = None


# By aspect, metric and, for the papers' measures, cut-off.
Metrics = dict[tuple[str, str, float | None], Measure]


@dataclass(frozen=True)
class Outcome:
    summary: pd.DataFrame
    curves: pd.DataFrame
    terms: pd.DataFrame
    observed: Metrics
    resampled: Metrics
    benchmarks: dict[str, pd.DataFrame] = field(default_factory=dict)  # the summaries, if it is their mean


@dataclass(frozen=True, eq=False)
class Evaluator:
    ontology: Ontology
    truth: Truth
    settings: EvaluateSettings
    ia: Array
    similarity: papers.Similarity
    families_of_term: Matrix | None = None  # term x Pfam family, if the truth has families
    workers: int = 1

    @cached_property
    def _grid(self) -> Array:
        return grid(self.settings.step)

    @cached_property
    def _cutoffs(self) -> Array:
        return np.unique(to_units(np.array(self.settings.cutoffs)))

    def evaluate(self, units: Matrix, confident: Matrix) -> Outcome:
        pooled = self._outcome(units, confident)
        if not self.settings.by_knowledge:
            return pooled
        truths = self.truth.by_knowledge(self.ontology)
        outcomes = {
            name: replace(self, truth=truth)._outcome(units, confident)
            for name, truth in truths.items()
            if truth.propagated(self.ontology).nnz
        }
        observed = _mean([own.observed for own in outcomes.values()])
        resampled = _mean([own.resampled for own in outcomes.values()])
        summaries = {name: own.summary for name, own in outcomes.items()}
        return Outcome(_summary(observed, resampled), pooled.curves, pooled.terms, observed, resampled, summaries)

    def _outcome(self, units: Matrix, confident: Matrix) -> Outcome:
        everyone = np.ones((1, units.shape[0]))
        thresholds = np.union1d(self._grid, self._cutoffs)
        terms = cafa.auc_terms(self.truth, self.ontology, self.settings.min_positives)
        totals = self._totals(units, confident, everyone, thresholds, terms["term"].to_numpy())
        terms["auc"] = cafa.term_aucs(terms, totals["level_counts"])
        metrics = self._metrics(totals, thresholds, terms)
        resampled: Metrics = {}
        if self.settings.bootstrap:
            resampled = self._metrics(self._totals(units, confident, self._resamples, self._cutoffs), self._cutoffs)
        return Outcome(_summary(metrics, resampled), self._curves(totals, thresholds), terms, metrics, resampled)

    def per_protein(self, units: Matrix, curves: pd.DataFrame) -> pd.DataFrame:
        """CAFA's measures at each aspect's Fmax threshold, and the papers' at the first cut-off."""
        ranked = curves.dropna(subset="f").round({"f": 12}).sort_values("f", ascending=False, kind="stable")
        best = ranked.groupby("aspect")["threshold"].first()
        thresholds, cutoff = np.unique(to_units(best.to_numpy())), to_units(np.array(self.settings.cutoffs[:1]))

        def rows(part: slice, own: Matrix, truth: Truth) -> pd.DataFrame:
            by_cafa = cafa.Comparison(own, truth, self.ontology, self.settings, thresholds).quantities(self.ia)
            tables = []
            for aspect, values in self._paper_quantities(own, truth, cutoff).items():
                columns = {_paper_name(name): curve[:, 0] for name, curve in papers.curves(values).items()}
                if aspect in best:
                    place = np.searchsorted(thresholds, to_units(np.array(best[aspect])))
                    found = cafa.curves(by_cafa[aspect])
                    kept = [name for name in ("precision", "recall", "f", "ru", "mi") if name in found]
                    columns = {"threshold": best[aspect], **{name: found[name][:, place] for name in kept}, **columns}
                table = pd.DataFrame({"protein": np.arange(part.start, part.stop), "aspect": aspect, **columns})
                tables.append(table[values["scope"][:, 0]])
            return pd.concat(tables).sort_values("protein", kind="stable")

        return pd.concat(self._in_chunks(rows, units))

    def by_depth(self, units: Matrix) -> pd.DataFrame:
        def judge(_: slice, own: Matrix, truth: Truth) -> pd.DataFrame:
            return depth.judged_terms(*_direct(own, truth), self.ontology)

        rows = pd.concat(self._in_chunks(judge, units))
        rows = pd.concat([rows.assign(aspect=np.array(ASPECTS)[rows["aspect"]]), rows.assign(aspect=ALL)])
        groups = rows.groupby(["measure", "aspect", "depth"])
        return groups.mean().assign(terms=groups.size()).reset_index()

    @cached_property
    def _resamples(self) -> Array:
        """Resample x protein: how often each is drawn. Every method gets the same, so that tests are paired."""
        random, proteins = np.random.default_rng(self.settings.seed), self.truth.terms.shape[0]
        draws = (
            np.bincount(random.integers(proteins, size=proteins), minlength=proteins)
            for _ in range(self.settings.bootstrap)
        )
        return np.array([draw.astype(np.uint8) for draw in draws])

    def _in_chunks[Result](self, work: Callable[[slice, Matrix, Truth], Result], units: Matrix) -> Iterator[Result]:
        parts = chunks(units, most_proteins=max(20, min(500, 200_000 // len(self._grid))))
        return ordered_map(
            lambda part: work(part, best_entries(units[part]), self.truth.take(part)), parts, self.workers
        )

    def _paper_quantities(self, units: Matrix, truth: Truth, thresholds: Array) -> Quantities:
        return papers.quantities(*_direct(units, truth), self.similarity, thresholds, self.settings.mode == "partial")

    def _totals(
        self, units: Matrix, confident: Matrix, weights: Array, paper_thresholds: Array, auc_terms: Array | None = None
    ) -> dict[str, Any]:
        def measure(part: slice, own: Matrix, truth: Truth) -> tuple[slice, dict[str, Quantities], Array | int]:
            comparison = cafa.Comparison(own, truth, self.ontology, self.settings, self._grid)
            found = {
                "cafa": comparison.quantities(self.ia),
                "agreement": agreement.quantities(confident[part], truth, self.ontology, self.ia),
                "papers": self._paper_quantities(own, truth, paper_thresholds),
                "depth": {"BPO": {"correct": depth.has_correct_process(*_direct(own, truth), self.ontology)[:, None]}},
            }
            if truth.families is not None and self.families_of_term is not None:
                found["domains"] = papers.domain_quantities(own, truth.families, self.families_of_term, self._cutoffs)
            return part, found, 0 if auc_terms is None else comparison.level_counts(auc_terms)

        totals: dict[str, Any] = {"level_counts": 0}
        for part, found, level_counts in self._in_chunks(measure, units):
            totals["level_counts"] += level_counts
            drawn = weights[:, part].astype(float)
            for family, aspects in found.items():
                for aspect, quantities in aspects.items():
                    sums = totals.setdefault(family, {}).setdefault(aspect, dict.fromkeys(quantities, 0))
                    for name, values in quantities.items():
                        sums[name] += drawn @ np.ascontiguousarray(values, float)
        return totals

    def _metrics(self, totals: dict[str, Any], paper_thresholds: Array, terms: pd.DataFrame | None = None) -> Metrics:
        metrics: Metrics = {}
        for index, aspect in enumerate(ASPECTS):
            sums = totals["cafa"][aspect]
            if not sums["judged"].any():
                continue
            for name, (values, places) in cafa.best_points(cafa.curves(sums)).items():
                metrics[aspect, name, None] = Measure(values, None if places is None else self._grid[places[0]] / UNIT)
            for name, values in agreement.measures(totals["agreement"][aspect]).items():
                metrics[aspect, name, None] = Measure(values)
            if terms is not None:
                metrics[aspect, "proteins", None] = Measure(sums["judged"][:, 0])
                if len(aucs := terms["auc"][self.ontology.aspect[terms["term"]] == index]):
                    metrics[aspect, "term_auc", None] = Measure(np.array([aucs.mean()]))
            metrics |= self._at_cutoffs(aspect, totals["papers"], paper_thresholds)
            if aspect == "BPO":
                correct, scope = totals["depth"][aspect]["correct"], totals["papers"][aspect]["scope"]
                metrics[aspect, "sequence_coverage", None] = Measure(divide(correct, scope)[:, 0])
        metrics |= _over_aspects(metrics)
        metrics |= self._at_cutoffs(ALL, totals["papers"], paper_thresholds)
        if "domains" in totals and totals["domains"][ALL]["scope"].any():
            metrics |= self._at_cutoffs(ALL, totals["domains"], self._cutoffs)
        return metrics

    def _at_cutoffs(self, aspect: str, totals: Quantities, thresholds: Array) -> Metrics:
        return {
            (aspect, name, cutoff / UNIT): Measure(curve[:, np.searchsorted(thresholds, cutoff)], cutoff / UNIT)
            for cutoff in self._cutoffs.tolist()
            for name, curve in papers.curves(totals[aspect]).items()
        }

    def _curves(self, totals: dict[str, Any], paper_thresholds: Array) -> pd.DataFrame:
        on_grid, tables = np.isin(paper_thresholds, self._grid), []
        for aspect in [*(label for label in ASPECTS if totals["cafa"][label]["judged"].any()), ALL]:
            by_cafa = {} if aspect == ALL else cafa.curves(totals["cafa"][aspect])
            by_papers = papers.curves(totals["papers"][aspect])
            columns = {name: curve[0] for name, curve in by_cafa.items()}
            columns |= {_paper_name(name): curve[0, on_grid] for name, curve in by_papers.items()}
            tables.append(pd.DataFrame({"aspect": aspect, "threshold": self._grid / UNIT, **columns}))
        return pd.concat(tables)


def _mean(benchmarks: list[Metrics]) -> Metrics:
    """Of each aspect's measures, over the benchmarks that have it. Each has a best threshold of its own."""
    means: Metrics = {}
    for key in dict.fromkeys(key for own in benchmarks for key in own):
        _, metric, cutoff = key
        values = [own[key].values for own in benchmarks if key in own]
        means[key] = Measure(np.sum(values, axis=0) if metric == "proteins" else np.mean(values, axis=0), cutoff)
    return dict(sorted((means | _over_aspects(means)).items(), key=lambda own: (*ASPECTS, ALL).index(own[0][0])))


def _over_aspects(metrics: Metrics) -> Metrics:
    found = {
        name: [metrics[key].values for aspect in ASPECTS if (key := (aspect, name, None)) in metrics]
        for name in AVERAGED
    }
    return {(ALL, name, None): Measure(np.mean(values, axis=0)) for name, values in found.items() if values}


def _summary(metrics: Metrics, resampled: Metrics) -> pd.DataFrame:
    rows = [(aspect, metric, values[0], best) for (aspect, metric, _), (values, best) in metrics.items()]
    summary = pd.DataFrame(rows, columns=["aspect", "metric", "value", "threshold"]).astype({"threshold": float})
    if resampled:
        summary[["low", "high"]] = [
            interval(resampled[key].values) if key in resampled else [np.nan] * 2 for key in metrics
        ]
    return summary


def _direct(units: Matrix, truth: Truth) -> tuple[Matrix, Matrix]:
    return truth.without_known(units), truth.without_known(truth.terms)


def _paper_name(name: str) -> str:
    """Beside CAFA's precision and recall, the papers' need another name."""
    return f"exact_{name}" if name in ("precision", "recall") else name


def interval(values: Array) -> Array:
    return np.quantile(values, [0.025, 0.975])
