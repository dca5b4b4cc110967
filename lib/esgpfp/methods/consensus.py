"""Consensus: the probability that a curator would give the protein the term, if any term of that aspect.

Trees weigh the votes of the best significant hits against what is known of the term and the organism. On a
reference with no such model, the score is a sharp vote alone.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entries, entry_rows, keep_entries, with_values
from esgpfp.core.hits import SHORT_HITS, SIGNIFICANT_EVALUE, HitList, Hits, relative_bits
from esgpfp.learning.evidence.agreement import SHARPNESS, Agreement
from esgpfp.learning.evidence.evidence import Batch, Candidates
from esgpfp.learning.evidence.lineage import Lineage
from esgpfp.learning.new_genomes import draw_genomes
from esgpfp.learning.sample import Example, Sample
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.learning.trees import HIGHEST_PREDICTED, Trees
from esgpfp.methods.baselines import shares
from esgpfp.methods.method import Ballot, Method, Scored, Setup
from esgpfp.search.levels import Searcher
from esgpfp.settings import BuildSettings

HITS = 100  # where the search keeps one list for all methods
DECIMALS = 2  # more would be below the calibration's error, and would give most ancestors a row of their own
# The lowest medium and high scores. A term raises the F-measure if its probability is above half of that measure.
TRAINED_CUTOFFS, VOTE_CUTOFFS = (0.36, 0.9), (0.55, 0.95)


class ConsensusTrees(Trees):
    kinds = (Agreement, Lineage)
    rounds, averaged = 150, False
    shape = {"num_leaves": 24, "lambda_l2": 300}  # larger trees learn the sample's proteins by heart

    def batch(self, example: Example) -> Batch:
        return Batch(_best(example.hits, HITS, SIGNIFICANT_EVALUE), self.reference, example.organism)

    def wrong_kept(self, candidates: Candidates) -> float:
        return 1 / 2

    def weights(self, example: Example, candidates: Candidates) -> Array:
        """A term counts by what it adds to its parents."""
        return 0.2 - np.log(np.clip(candidates.features["term_given_parent"], 0.02, 1))


class Consensus(Method):
    citation = "a consensus of the best hits' annotations, weighed by their likeness to the query and by its organism"
    keywords = ("machine learning",)
    options = ("use_hits", "max_evalue")
    model, default_taxon, scores_ancestors, additive = "consensus", "auto", True, False
    trained_as, quick_to_train, terse, min_score = "consensus", True, True, 0.1

    def __init__(self, setup: Setup):
        super().__init__(setup)
        model = self.trained = Model.of(self.reference, self.model)
        usual = model.values.get("hits", HITS) if model else SHORT_HITS if setup.search.lists else HITS
        self.hits, self.max_evalue = setup.settings.use_hits or usual, setup.settings.max_evalue or SIGNIFICANT_EVALUE
        if self.hits <= SHORT_HITS and self.max_evalue <= SIGNIFICANT_EVALUE:
            self.hit_list = HitList.SHORT
        elif setup.search.lists and usual > SHORT_HITS:
            self.notes.append(f"This model is from an earlier esgpfp, and needs a slower search; {self.retraining()}")
        self.trees = model and ConsensusTrees(self.reference, model)
        self.cutoffs = np.array([TRAINED_CUTOFFS if model else VOTE_CUTOFFS] * 3)
        if model is None:
            self.notes.append(f"The reference has no consensus model, so scores are votes; {self.retraining()}")

    @classmethod
    def draw(cls, searcher: Searcher, settings: BuildSettings) -> Sample | None:
        size = settings.train_size or searcher.engine.train_size
        return draw_genomes(searcher, size, np.random.default_rng(settings.seed))

    @classmethod
    def train(cls, training: Training) -> pd.DataFrame:
        training.model.values["hits"] = SHORT_HITS if training.search.lists else HITS
        training.model.card["cutoffs"]["consensus"] = [TRAINED_CUTOFFS] * 3
        return ConsensusTrees(training.reference, training.model).train(training)[1]

    def header(self) -> dict[str, object]:
        return {"use-hits": self.hits, "max-evalue": self.max_evalue, "score": "probability" if self.trees else "vote"}

    def score(self, hits: Hits) -> Scored:
        batch = self._batch(hits)
        voters = batch.hits.rows.assign(weight=relative_bits(batch.hits.rows) ** SHARPNESS)
        ballot = Ballot(len(hits), voters, batch.all.propagated, np.arange(len(voters)))
        scores = self.trees.probabilities(batch, self.fold) if self.trees else self._vote(ballot)
        if self.trees and not (learned := self.trees.aspects(self.fold)).all():  # the other aspects keep the vote
            votes = self._vote(ballot)
            scores = scores.maximum(keep_entries(votes, ~learned[self.ontology.aspect[votes.indices]]))
        known = self.known_terms(hits)
        scores = with_values(scores, scores.data.round(DECIMALS))
        return Scored(entries(scores.maximum(known)), ballot, known)

    def evidence(self, hits: Hits, term: int) -> Iterable[tuple[float, str]]:
        return self.trees.explained(self._batch(hits), self.fold, term) if self.trees else ()

    def _batch(self, hits: Hits) -> Batch:
        return Batch(_best(hits, self.hits, self.max_evalue), self.reference, self.organism)

    def _vote(self, ballot: Ballot) -> Matrix:
        """The share of the weight, lowered where even the best hit is remote."""
        votes = shares(ballot.weights(), ballot.terms, self.ontology)
        closest = np.zeros(ballot.queries)
        np.maximum.at(closest, ballot.voters["query"], ballot.voters["identity"])
        trust = np.interp(closest, (0.25, 0.5), (0.85, HIGHEST_PREDICTED))
        return with_values(votes, votes.data * trust[entry_rows(votes)])


def _best(hits: Hits, number: int, max_evalue: float) -> Hits:
    return replace(hits, rows=hits.best(number, max_evalue))
