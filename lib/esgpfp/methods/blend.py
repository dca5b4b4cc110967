"""The blend: boosted trees, one model an aspect, over the other methods' evidence.

A score is the probability that the protein has the term among its labels, given that it has any label in that
aspect. The labels are the reference's experimental annotations where it has enough.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Matrix, entries
from esgpfp.core.fam import fingerprint
from esgpfp.core.hits import Hits
from esgpfp.learning.evidence.association import Association
from esgpfp.learning.evidence.evidence import Batch
from esgpfp.learning.evidence.frequency import Frequency
from esgpfp.learning.evidence.homology import Homology
from esgpfp.learning.evidence.organism import Species
from esgpfp.learning.evidence.sequence import Composition
from esgpfp.learning.sample import CopiedAnnotations
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.learning.trees import Trees
from esgpfp.methods.method import ESG_PAPER, PFP_PAPER, Ballot, Method, Scored, Setup, Unsuitable

EVIDENCE = (Frequency, Homology, Association, Composition, Species)


class Blend(Method):
    citation = f"the blend: boosted trees over ESG ({ESG_PAPER}), PFP ({PFP_PAPER}) and other evidence"
    keywords = ("machine learning", "sequence properties")
    model, default_taxon, scores_ancestors, additive = "model", "auto", True, False

    def __init__(self, setup: Setup):
        super().__init__(setup)
        settings, model = setup.settings, Model.of(self.reference, self.model)
        if model is None:
            raise Unsuitable("blend needs a trained reference", "train it with `esgpfp build --from`")
        own_fam = setup.fam is None or fingerprint(setup.fam) == fingerprint(self.reference.fam)
        difference = model.difference(setup.search, settings)
        if settings.no_fam or not own_fam or settings.use_hits or settings.max_evalue:
            difference = "another FAM, hit count or E-value limit"
        if difference:
            raise Unsuitable(f"blend was not trained for {difference}", "use the default settings")
        if not setup.search.has_sequences:
            raise Unsuitable("blend needs the queries' sequences, which these hits lack", "give them as --queries")
        self.trees, self.cutoffs = Trees(self.reference, model, EVIDENCE), np.array(model.card["cutoffs"]["blend"])

    @classmethod
    def train(cls, training: Training) -> pd.DataFrame:
        copied = CopiedAnnotations(training.reference) if training.sample.kind == "experimental" else None

        def as_if_new(hits: Hits, labels: Matrix, random: np.random.Generator) -> Batch:
            return Batch(hits, training.reference, terms=copied and copied.hide(hits, labels, random))

        tune, test = Trees.train(training, EVIDENCE, as_if_new)
        training.model.card["cutoffs"]["blend"] = training.tune.cutoffs(tune).tolist()
        return test

    def header(self) -> dict[str, object]:
        medium, high = (" ".join(f"{value:g}" for value in own) for own in self.cutoffs.T)
        return {"labels": self.trees.model.card["labels"], "medium-from": medium, "high-from": high}

    def score(self, hits: Hits) -> Scored:
        batch = Batch(hits, self.reference, self.taxon_filter)
        known = self.ontology.propagate(hits.identical @ self.reference.annotations.experimental)
        rows = entries(self.trees.probabilities(batch).maximum(known))
        rows = rows[np.array([bool(sequence) for sequence in hits.sequences])[rows["query"]]]
        voters = hits.rows.assign(weight=hits.rows["bitscore"])
        return Scored(rows, Ballot(len(hits), voters, batch.all.propagated, np.arange(len(voters))), known)

    def evidence(self, hits: Hits, term: int) -> Iterable[tuple[float, str]]:
        return self.trees.explained(Batch(hits, self.reference, self.taxon_filter), term)
