"""The blend: boosted trees, one model an aspect, over the other methods' evidence.

A score is the probability that the protein has the term among its labels, given that it has any label in that
aspect. The labels are the reference's experimental annotations where it has enough.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entries
from esgpfp.core.fam import fingerprint
from esgpfp.core.hits import Hits
from esgpfp.learning.evidence.association import Association
from esgpfp.learning.evidence.evidence import Batch, Candidates
from esgpfp.learning.evidence.frequency import Frequency
from esgpfp.learning.evidence.homology import Homology
from esgpfp.learning.evidence.organism import Species
from esgpfp.learning.evidence.sequence import Composition
from esgpfp.learning.sample import CopiedAnnotations, Example, novelty_weights
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.learning.trees import Trees
from esgpfp.methods.method import ESG_PAPER, PFP_PAPER, Ballot, Method, Scored, Setup
from esgpfp.runtime.errors import UsageError

_INSTEAD = "or choose another --method"


class BlendTrees(Trees):
    kinds = (Frequency, Homology, Association, Composition, Species)
    wrong_kept = 1 / 3

    def batch(self, example: Example) -> Batch:
        return Batch(example.hits, self.reference, example.organism)

    def training_batch(self, example: Example, labels: Matrix, random: np.random.Generator) -> Batch:
        if self.model.card["labels"] != "experimental":
            return self.batch(example)
        terms = self.reference.once(CopiedAnnotations).hide(example.hits, labels, random)
        return Batch(example.hits, self.reference, example.organism, terms)

    def weights(self, labels: Matrix, candidates: Candidates) -> Array:
        return novelty_weights(labels)[candidates.query]


class Blend(Method):
    citation = f"the blend: boosted trees over ESG ({ESG_PAPER}), PFP ({PFP_PAPER}) and other evidence"
    keywords, cafa_advice = ("machine learning", "sequence properties"), ""
    model, default_taxon, scores_ancestors, additive = "model", "auto", True, False

    def __init__(self, setup: Setup):
        super().__init__(setup)
        settings, model = setup.settings, Model.of(self.reference, self.model)
        if model is None:
            raise UsageError(f"blend needs a trained reference; train it with `esgpfp build --from`, {_INSTEAD}")
        own_fam = setup.fam is None or fingerprint(setup.fam) == fingerprint(self.reference.fam)
        difference = model.difference(setup.search, settings)
        if settings.no_fam or not own_fam or settings.use_hits or settings.max_evalue:
            difference = "another FAM, hit count or E-value limit"
        if difference:
            raise UsageError(f"blend was not trained for {difference}; use the default settings, {_INSTEAD}")
        if not setup.search.has_sequences:
            raise UsageError(
                f"blend needs the queries' sequences, which these hits lack; give them as --queries, {_INSTEAD}"
            )
        self.trees, self.cutoffs = BlendTrees(self.reference, model), np.array(model.card["cutoffs"]["blend"])

    @classmethod
    def train(cls, training: Training) -> pd.DataFrame:
        tune, test = BlendTrees(training.reference, training.model).train(training)
        training.model.card["cutoffs"]["blend"] = training.tune.cutoffs(tune).tolist()
        return test

    def header(self) -> dict[str, object]:
        medium, high = (" ".join(f"{value:g}" for value in own) for own in self.cutoffs.T)
        return {"labels": self.trees.model.card["labels"], "medium-from": medium, "high-from": high}

    def score(self, hits: Hits) -> Scored:
        batch = Batch(hits, self.reference, self.organism)
        known = self.known_terms(hits)
        rows = entries(self.trees.probabilities(batch).maximum(known))
        rows = rows[np.array([bool(sequence) for sequence in hits.sequences])[rows["query"]]]
        voters = hits.rows.assign(weight=hits.rows["bitscore"])
        return Scored(rows, Ballot(len(hits), voters, batch.all.propagated, np.arange(len(voters))), known)

    def evidence(self, hits: Hits, term: int) -> Iterable[tuple[float, str]]:
        return self.trees.explained(Batch(hits, self.reference, self.organism), term)
