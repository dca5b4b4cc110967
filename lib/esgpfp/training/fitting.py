"""From a sample's hits to a model. Nothing that is fitted has seen the labels that it is fitted to."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from esgpfp.arrays import Array, column_counts, matrix
from esgpfp.hits import Hits, Search
from esgpfp.methods import METHODS, organism, softmax
from esgpfp.methods.background import Background
from esgpfp.methods.blend import probabilities, tree_scores
from esgpfp.methods.calibration import Curve
from esgpfp.methods.fam import association_matrix
from esgpfp.methods.features import Evidence, Features
from esgpfp.methods.method import Method, Setup, entries
from esgpfp.methods.model import Model
from esgpfp.methods.pfp import REPORTED_ACCURACY, Pfp, default_fam
from esgpfp.methods.pfp_accuracy import PfpAccuracy
from esgpfp.methods.properties import sequence_properties
from esgpfp.parallel import ordered_map
from esgpfp.reference import Reference
from esgpfp.settings import FamSettings, Resources, ScoreSettings
from esgpfp.training import trees
from esgpfp.training.card import HeldOut
from esgpfp.training.sample import FIT, TEST, TUNE, Sample, without_echoes

# The other methods on the report card.
RIVALS = {
    "esg (one level)": ScoreSettings(method="esg", use_levels=1),
    "top": ScoreSettings(method="top"),
    "vote (bits)": ScoreSettings(method="vote"),
    "vote (identity)": ScoreSettings(method="vote", vote_weight="identity"),
    "vote (experimental)": ScoreSettings(method="vote", experimental_only=True),
    "naive": ScoreSettings(method="naive"),
}


class Fitter:
    def __init__(
        self,
        reference: Reference,
        sample: Sample,
        hits: list[list[Hits]],
        search: Search,
        seed: int,
        resources: Resources,
    ):
        """`hits` are batches for each part of the sample, found with each protein's own entry left out."""
        self.reference, self.sample, self.hits, self.search, self.seed = reference, sample, hits, search, seed
        self.ontology, self.resources = reference.ontology, resources
        self.background = Background.fit(reference, sample.labels, sample.others, np.random.default_rng(seed))
        outside = ~np.isin(reference.sequence_of, reference.sequence_of[sample.proteins])
        self.fam = association_matrix(reference.annotations.terms[np.flatnonzero(outside)], FamSettings())
        self.species_weights = self._fit_species()
        self.features = Features(reference, self.background, self.species_weights, self.fam)
        self.tune, self.test = (HeldOut(sample.labels[sample.parts[part]], self.ontology) for part in (TUNE, TEST))

    def fit(self) -> Model:
        names, grown = self._grow_trees()
        pfp, pfp_cutoffs, pfp_rows = self._fit_pfp()
        model = Model(self.search.engine, self.background, self.species_weights, names, grown, [], {}, pfp, {})

        def raw(hits: Hits) -> pd.DataFrame:
            candidates = self.features(Evidence.of(hits, self.reference))
            return entries(tree_scores(candidates, len(hits), model, self.ontology))

        tuned, tested = self._rows(TUNE, raw), self._rows(TEST, raw)
        curves = [Curve.fit(*outcome) for outcome in self.tune.outcomes(tuned)]
        tuned, tested = (rows.assign(score=probabilities(rows, curves, self.ontology)) for rows in (tuned, tested))
        cutoffs = {"blend": self.tune.cutoffs(tuned), "pfp": pfp_cutoffs}
        card = {
            "labels": self.sample.kind,
            "sample": len(self.sample.proteins),
            "seed": self.seed,
            "cutoffs": {method: own.tolist() for method, own in cutoffs.items()},
            **self.test.card({"blend": tested, "pfp": pfp_rows, **self._rivals()}, ("blend", "pfp")),
        }
        return replace(model, curves=curves, cutoffs=cutoffs, card=card)

    def _rows(self, part: int, score: Callable[[Hits], pd.DataFrame]) -> pd.DataFrame:
        """A part's predictions, with queries numbered across its batches."""
        batches = self.hits[part]
        tables = ordered_map(score, batches, self.resources.workers)
        starts = np.cumsum([0, *map(len, batches)])
        return pd.concat(rows.assign(query=rows["query"] + start) for rows, start in zip(tables, starts, strict=False))

    def _fit_species(self) -> Array:
        species, batches = self.background.species, self.hits[FIT]
        nearest = np.vstack([organism.nearest_by_species(hits, self.reference, species) for hits in batches])
        properties = sequence_properties([sequence or "" for hits in batches for sequence in hits.sequences])
        clues = organism.clues(nearest, self.background.from_properties(properties)[1])
        columns = organism.species_columns(self.reference.annotations.taxon[self.sample.parts[FIT]], species)
        return softmax.fit_weights(clues, columns, len(species) + 1)

    def _grow_trees(self) -> tuple[list[str], list[str]]:
        labels, annotations = self.sample.labels[self.sample.parts[FIT]], self.reference.annotations
        tested, anyhow = column_counts(annotations.experimental), column_counts(annotations.terms)
        starts = np.cumsum([0, *map(len, self.hits[FIT])])

        def examples(batch: int) -> tuple[list[str], list[trees.Examples]]:
            own = labels[starts[batch] : starts[batch + 1]]
            evidence = Evidence.of(self.hits[FIT][batch], self.reference)
            random = np.random.default_rng([self.seed, batch])
            if self.sample.kind == "experimental":
                evidence = without_echoes(evidence, own, tested, anyhow, random)
            candidates = self.features(evidence)
            return list(candidates.features), trees.Examples.by_aspect(candidates, own, self.ontology, random)

        names, parts = zip(*ordered_map(examples, range(len(starts) - 1), self.resources.workers), strict=True)
        enough = self.ontology.aspects_of(labels).sum(axis=0) >= trees.MIN_PROTEINS
        return names[0], [
            trees.grow(trees.Examples.joined(own), names[0], self.seed, self.resources.cores) if wanted else ""
            for own, wanted in zip(zip(*parts, strict=True), enough, strict=True)
        ]

    def _fit_pfp(self) -> tuple[PfpAccuracy, Array, pd.DataFrame]:
        """P-values from the largest part, the curves and cut-offs from the next, and predictions for the last."""
        method = Pfp(Setup(self.reference, ScoreSettings(method="pfp"), self.search, fam=default_fam(self.fam)))
        fit, tune, test = (self._rows(part, _rows_by(method)) for part in (FIT, TUNE, TEST))
        raw = matrix(
            fit["query"], fit["term"], fit["raw_score"].to_numpy(), (len(self.sample.parts[FIT]), len(self.ontology))
        )
        accuracy = PfpAccuracy.of_sample(raw, self.background.prior, self.ontology.aspect)

        def evidence(rows: pd.DataFrame) -> tuple[Array, Array, Array]:
            term, raw_score, relative = (rows[name].to_numpy() for name in ("term", "raw_score", "score"))
            return term, accuracy.p_values(term, raw_score), relative

        accuracy = accuracy.fitted(self.tune.outcomes(tune, accuracy.clues(*evidence(tune))))
        tune, test = (rows.assign(score=accuracy.expected(*evidence(rows))) for rows in (tune, test))
        medium = np.minimum(self.tune.cutoffs(tune)[:, 0], REPORTED_ACCURACY)
        return accuracy, np.column_stack([medium, [REPORTED_ACCURACY] * len(medium)]), test

    def _rivals(self) -> dict[str, pd.DataFrame]:
        rivals = {}
        for name, settings in RIVALS.items():
            if name == "naive":
                settings = replace(settings, experimental_only=self.sample.kind == "experimental")
            if self.sample.kind == "experimental" or not settings.experimental_only:
                method = METHODS[str(settings.method)](Setup(self.reference, settings, self.search))
                rivals[name] = self._rows(TEST, _rows_by(method))
        return rivals


def _rows_by(method: Method) -> Callable[[Hits], pd.DataFrame]:
    return lambda hits: method.score(hits).rows
