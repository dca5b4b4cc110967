"""The blend: boosted trees, one model an aspect, over the other methods' evidence.

A score is the probability that the protein has the term among its labels, given that it has any label in that
aspect. The labels are the reference's experimental annotations where it has enough.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entries, entry_rows, keep_entries, values_at
from esgpfp.core.fam import fingerprint
from esgpfp.core.hits import Hits
from esgpfp.core.reference import Reference
from esgpfp.formats.submission import taxon_in_id
from esgpfp.learning.evidence.association import Association
from esgpfp.learning.evidence.evidence import Batch, Candidates
from esgpfp.learning.evidence.frequency import Frequency
from esgpfp.learning.evidence.homology import Homology
from esgpfp.learning.evidence.organism import Species
from esgpfp.learning.evidence.own_terms import OwnTerms
from esgpfp.learning.evidence.profile import Profile
from esgpfp.learning.evidence.sequence import Composition
from esgpfp.learning.knowledge import Knowledge
from esgpfp.learning.sample import Example, novelty_weights
from esgpfp.learning.store import Model
from esgpfp.learning.training import Training
from esgpfp.learning.trees import Trees
from esgpfp.methods.method import ESG_PAPER, PFP_PAPER, Ballot, Method, Scored, Setup
from esgpfp.runtime.errors import UsageError

HIGH_PROBABILITY = 0.9
TYPICAL_TERMS = 15  # that a protein has in an aspect, with their ancestors
_INSTEAD = "or choose another --method"


class BlendTrees(Trees):
    kinds = (Frequency, Homology, Association, Composition, Species, OwnTerms, Profile)
    rounds, averaged = 250, True
    shape = {"num_leaves": 48, "lambda_l2": 50}

    def weights(self, example: Example, candidates: Candidates) -> Array:
        """CAFA averages over proteins, so a term counts for more where the protein has few."""
        ontology = self.ontology
        sizes = ontology.propagate(example.labels) @ np.eye(3)[ontology.aspect]
        size = np.maximum(sizes[candidates.query, ontology.aspect[candidates.term]], 1)
        return novelty_weights(example.labels)[candidates.query] * np.sqrt(TYPICAL_TERMS / size)

    def wrong_kept(self, candidates: Candidates) -> Array:
        features = candidates.features
        return np.clip(2 * np.nan_to_num(features["network"]) + features["tested_bits_share"] / 2, 0.1, 1)


class Blend(Method):
    citation = f"the blend: boosted trees over ESG ({ESG_PAPER}), PFP ({PFP_PAPER}) and other evidence"
    keywords, cafa_advice = ("machine learning", "sequence properties"), ""
    model, default_taxon, scores_ancestors, additive = "model", "auto", True, False

    def __init__(self, setup: Setup):
        super().__init__(setup)
        settings, model = setup.settings, Model.of(self.reference, self.model)
        if model is None:
            raise UsageError(f"this reference is not trained for blend; {self.retraining()}, {_INSTEAD}")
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
        self.trained, self.weighs_added = model, OwnTerms in self.trees.kinds_used

    @classmethod
    def train(cls, training: Training) -> pd.DataFrame:
        tune, test = BlendTrees(training.reference, training.model).train(training)
        training.model.card["cutoffs"]["blend"] = training.tune.cutoffs(tune, HIGH_PROBABILITY)
        return test

    def header(self) -> dict[str, object]:
        medium, high = (" ".join(f"{value:g}" for value in own) for own in self.cutoffs.T)
        return {"labels": self.trees.model.card["labels"], "medium-from": medium, "high-from": high}

    def score(self, hits: Hits) -> Scored:
        batch = self._batch(hits)
        known = self.ontology.propagate(batch.knowledge.tested) if self.weighs_added else self.known_terms(hits)
        rows = entries(self.trees.probabilities(batch, self.fold).maximum(known))
        rows.loc[self.ontology.depth[rows["term"]] == 0, "score"] = 1  # Kaggle counts the roots, and each is certain
        rows = rows[np.array([bool(sequence) for sequence in hits.sequences])[rows["query"]]]
        voters = hits.rows.assign(weight=hits.rows["bitscore"].clip(lower=1))
        return Scored(rows, Ballot.cast(len(hits), voters, self.propagated_terms), known)

    def evidence(self, hits: Hits, term: int) -> Iterable[tuple[float, str]]:
        return self.trees.explained(self._batch(hits), self.fold, term)

    def _batch(self, hits: Hits) -> Batch:
        """A query's own entries are no hits, if the model was trained for that."""
        if not self.weighs_added:
            return Batch(hits, self.reference, self.organism)
        own, taxon = _own_entries(hits, self.reference)
        tested, terms = own @ self.reference.annotations.experimental, own @ self.reference.annotations.terms
        terms = terms + self.setup.added(hits) if self.setup.added else terms
        is_inferred = str(self.settings.taxon or "auto").strip().lower() == "auto"
        others = hits.without(values_at(own, hits.rows["query"].to_numpy(), hits.rows["subject"].to_numpy()))
        return Batch(others, self.reference, self.organism, Knowledge(terms > tested, tested, taxon * is_inferred))


def _own_entries(hits: Hits, reference: Reference) -> tuple[Matrix, Array]:
    """Query x protein: the entries with its sequence, and of its species if any is. And each query's species, or 0.

    The species is that in its CAFA id, or else that of the entry with its id, or else that of all these entries.
    """
    query, entry = entry_rows(hits.identical), hits.identical.indices
    taxa, named = reference.annotations.taxon[entry], values_at(reference.named_entries(hits.queries), query, entry)
    species, of_query = np.zeros(len(hits), int), pd.Series(taxa).groupby(query)
    species[query] = np.where(of_query.transform("nunique") == 1, taxa, 0)
    species[query[named]] = taxa[named]
    species = np.array([int(taxon_in_id(name) or own) for name, own in zip(hits.queries, species, strict=True)])
    is_same = taxa == species[query]
    return keep_entries(hits.identical, is_same | ~np.isin(query, query[is_same])), species
