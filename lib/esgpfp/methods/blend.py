"""The blend: boosted trees, one model an aspect, over the other methods' evidence.

A score is the probability that the protein has the term among its labels, given that it has any label in that
aspect. The labels are the reference's experimental annotations where it has enough.
"""

import numpy as np
import pandas as pd

from esgpfp.arrays import Array, Matrix, matrix, with_values
from esgpfp.errors import UsageError
from esgpfp.hits import Hits
from esgpfp.methods.calibration import Curve, by_aspect
from esgpfp.methods.fam import fingerprint
from esgpfp.methods.features import Candidates, Evidence, Features
from esgpfp.methods.method import Ballot, Method, Scored, Setup, entries
from esgpfp.methods.model import Model
from esgpfp.ontology import Ontology
from esgpfp.propagation import raise_parents

# Only a known term scores 1.
HIGHEST_PREDICTED = 0.99
# Most candidates are soon seen to be hopeless (below 1 in 150), and then skip the remaining trees.
_PREDICTION = {"num_threads": 1, "pred_early_stop": True, "pred_early_stop_freq": 10, "pred_early_stop_margin": 10}


def tree_scores(candidates: Candidates, queries: int, model: Model, ontology: Ontology) -> Matrix:
    """Query x term, before calibration. A parent never scores below its child."""
    table = np.stack([candidates.features[name] for name in model.features])
    scores = np.zeros(len(candidates.term))
    for aspect, booster in enumerate(model.boosters):
        own = ontology.aspect[candidates.term] == aspect
        if booster is not None and own.any():
            scores[own] = booster.predict(np.ascontiguousarray(table[:, own].T), **_PREDICTION)
    kept = scores > 1e-3
    return raise_parents(
        matrix(candidates.query[kept], candidates.term[kept], scores[kept], (queries, len(ontology))), ontology
    )


def probabilities(rows: pd.DataFrame, curves: list[Curve], ontology: Ontology) -> Array:
    term = rows["term"].to_numpy()
    calibrated = by_aspect(curves, ontology.aspect[term], rows["score"].to_numpy())
    return np.where(ontology.depth[term] > 0, np.minimum(calibrated, HIGHEST_PREDICTED), 1)


class Blend(Method):
    def __init__(self, setup: Setup):
        super().__init__(setup)
        if setup.model is None:
            raise UsageError(
                "blend needs a trained reference; use --method esg, or train it with `esgpfp build --from`"
            )
        self.model, settings = setup.model, setup.settings
        own_fam = setup.fam is None or fingerprint(setup.fam) == fingerprint(self.reference.fam)
        difference = self.model.difference(setup.search, settings)
        if settings.no_fam or not own_fam or settings.use_hits or settings.max_evalue:
            difference = "another FAM, hit count or E-value limit"
        if difference:
            raise UsageError(f"blend was not trained for {difference}; use the default settings, or --method esg")
        self.cutoffs = self.model.cutoffs["blend"]
        background, taxon_filter = self.model.background, setup.taxon_filter
        possible = taxon_filter.possible_species(background.species) if taxon_filter else None
        self.features = Features(self.reference, background, self.model.species_weights, self.reference.fam, possible)

    def facts(self) -> dict[str, object]:
        cutoffs = {
            f"{grade}-from": " ".join(f"{value:g}" for value in self.cutoffs[:, column])
            for column, grade in enumerate(("medium", "high"))
        }
        return {"labels": self.model.card["labels"], **cutoffs}

    def candidates(self, hits: Hits) -> Candidates:
        return self.features(Evidence.of(hits, self.reference))

    def score(self, hits: Hits) -> Scored:
        ontology = self.ontology
        candidates = self.candidates(hits)
        raw = tree_scores(candidates, len(hits), self.model, ontology)
        known = ontology.propagate(hits.identical @ self.reference.annotations.experimental)
        rows = entries(with_values(raw, probabilities(entries(raw), self.model.curves, ontology)).maximum(known))
        rows = rows[np.array([bool(sequence) for sequence in hits.sequences])[rows["query"]]]
        ballot = Ballot(
            len(hits), hits.rows.assign(weight=hits.rows["bitscore"]), candidates.carried, np.arange(len(hits.rows))
        )
        return Scored(rows, ballot, known)
