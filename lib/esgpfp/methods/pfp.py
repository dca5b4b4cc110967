"""PFP (Hawkins et al. 2006; Chitale et al. 2009, Eq. 10).

s(f_a) = sum over hits i and their terms f_j of (b - log E_i) P(f_a | f_j). With no FAM, P is the identity.
"""

from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix, divide, entries, entry_rows, matrix, with_values
from esgpfp.core.fam import fingerprint, strong_associations
from esgpfp.core.hits import PFP_EVALUE, Hits, significance
from esgpfp.learning.evidence.frequency import prior_of
from esgpfp.learning.pfp_accuracy import PfpAccuracy
from esgpfp.learning.sample import FIT, TEST, TUNE, Example
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.methods.method import MEDIUM, PFP_PAPER, Ballot, Method, Scored, Setup
from esgpfp.settings import ScoreSettings

HITS = 100
# The papers report the ten best terms of an aspect, or those with this expected accuracy.
REPORTED_TERMS = 10
REPORTED_ACCURACY = 0.8


class Pfp(Method):
    citation, model = f"PFP ({PFP_PAPER})", "model"
    options = ("use_hits", "max_evalue", "fam", "no_fam", "parent_transfer")
    columns = ("raw_score", "p_value")

    def __init__(self, setup: Setup):
        super().__init__(setup)
        settings = setup.settings
        self.hits = settings.use_hits or HITS
        self.max_evalue = settings.max_evalue or PFP_EVALUE
        self.fam = (
            None if settings.no_fam else strong_associations(self.reference.fam) if setup.fam is None else setup.fam
        )
        # Term x term: where the weight of a term goes.
        self.spread = (
            self._parent_transfer() if settings.parent_transfer else Matrix(sparse.eye_array(len(self.ontology)))
        )

        self.accuracy = None
        if model := Model.of(self.reference, self.model):
            if difference := model.difference(setup.search, settings) or self._difference():
                self.notes.append(f"PFP's scores are relative: its expected accuracy was not fitted for {difference}")
            else:
                self.trained, self.accuracy = model, PfpAccuracy.of(model, self.ontology.aspect)
                self.cutoffs = np.array(model.card["cutoffs"]["pfp"])
        else:
            self.notes.append(f"PFP's scores are relative; for its expected accuracy, {self.retraining()}")

    def for_fold(self, fold: int) -> Self:
        method = super().for_fold(fold)
        if self.trained and fold >= 0:
            method.fam = strong_associations(self.trained.members[fold].seen_in(self.reference).fam)
        return method

    @classmethod
    def train(cls, training: Training) -> pd.DataFrame:
        """P-values from a fold of FIT, the curves and cut-offs from TUNE, and predictions for TEST."""

        def scored(example: Example) -> pd.DataFrame:
            rows = cls(Setup(training.seen_by(example), ScoreSettings(), training.search)).score(example.hits).rows
            return rows.assign(frequency=prior_of(training.model.members[example.fold])[rows["term"]])

        parts = training.sample.parts
        usual = [own for own in parts[FIT] if own.fold == 0]
        fit, tune, test = (training.rows(own, scored) for own in (usual, parts[TUNE], parts[TEST]))
        shape = sum(len(own.proteins) for own in usual), len(training.ontology)
        raw = matrix(fit["query"], fit["term"], fit["raw_score"].to_numpy(), shape)
        accuracy = PfpAccuracy.of_sample(raw, training.ontology.aspect)
        tune, test = (own.assign(p_value=accuracy.p_values(own)) for own in (tune, test))
        accuracy = accuracy.fitted(training.tune.outcomes(tune, accuracy.features(tune)))
        accuracy.store(training.model)
        tune, test = (rows.assign(score=accuracy.expected(rows)) for rows in (tune, test))
        training.model.card["cutoffs"]["pfp"] = training.tune.cutoffs(tune, REPORTED_ACCURACY)
        return test

    def _difference(self) -> str | None:
        if fingerprint(self.fam) != fingerprint(strong_associations(self.reference.fam)):
            return "another FAM"
        usual = (self.hits, self.max_evalue, self.settings.parent_transfer) == (HITS, PFP_EVALUE, False)
        return None if usual else "these options"

    def _parent_transfer(self) -> Matrix:
        """Term x ancestor: the share of the ancestor's proteins that lie under the term."""
        under, ancestors = self.reference.proteins_under(), self.ontology.ancestors
        return with_values(ancestors, divide(under[entry_rows(ancestors)], under[ancestors.indices]))

    def header(self) -> dict[str, object]:
        return {
            "use-hits": self.hits,
            "max-evalue": self.max_evalue,
            "fam": fingerprint(self.fam),
            "parent-transfer": self.settings.parent_transfer,
            "score": "relative" if self.accuracy is None else "expected accuracy",
        }

    def ballot(self, hits: Hits) -> Ballot:
        rows = hits.best(self.hits, self.max_evalue)
        voters = rows.assign(weight=significance(np.log10(rows["evalue"].to_numpy()), self.max_evalue))
        terms = (self._own_terms,) if self.fam is None else (self._associated_terms, self._own_terms)
        return Ballot.cast(len(hits), voters, *terms)

    def _own_terms(self, proteins: Array) -> Matrix:
        return self.direct_terms(proteins) @ self.spread

    def _associated_terms(self, proteins: Array) -> Matrix:
        terms = self.direct_terms(proteins)
        return self.organism.possible(terms + terms @ self.fam) @ self.spread

    def score(self, hits: Hits) -> Scored:
        ballot = self.ballot(hits)
        rows = entries(ballot.tally(), "raw_score")
        term, raw = rows["term"].to_numpy(), rows["raw_score"].to_numpy()
        relative = raw / rows.groupby(["query", self.ontology.aspect[term]])["raw_score"].transform("max").to_numpy()
        rows = rows.assign(score=relative, p_value=np.nan)
        if self.trained is None or self.accuracy is None:
            return Scored(rows, ballot)
        rows["p_value"] = self.accuracy.p_values(rows)
        frequency = prior_of(self.trained.members[max(self.fold, 0)])[term]
        return Scored(rows.assign(score=self.accuracy.expected(rows.assign(frequency=frequency))), ballot)

    def grade(self, rows: pd.DataFrame) -> Array:
        if self.accuracy is not None:
            return super().grade(rows)
        rank = rows.groupby(["query", self.ontology.aspect[rows["term"]]]).cumcount().to_numpy()
        return MEDIUM * (rank < REPORTED_TERMS)

    def grading(self, medium: float, high: float) -> str:
        return super().grading(medium, high) if self.accuracy else f"the best {REPORTED_TERMS} of an aspect are medium"
