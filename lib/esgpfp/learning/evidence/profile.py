"""All of a query's evidence at once, through a network: what the trees, which judge one term at a time, cannot see."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix, at_least, column_counts, matrix
from esgpfp.core.hits import SIGNIFICANT_EVALUE, relative_bits
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence
from esgpfp.learning.evidence.frequency import prior_of
from esgpfp.learning.evidence.organism import Species
from esgpfp.learning.evidence.sequence import properties_of
from esgpfp.learning.network import Network
from esgpfp.learning.sample import novelty_weights
from esgpfp.learning.training import Lessons

INPUT_TERMS = 4000  # the most common, of the hits' two votes and the query's own terms together
OUTPUT_TERMS = 2000
MIN_VOTE = 0.03
MIN_CANDIDATE = 0.04
PROPERTY_SCALE = 0.25  # the many properties must not drown the votes


class Profile(Evidence):
    explained = {"network": "a network's estimate, from all the hits' terms, the sequence and the species"}

    @classmethod
    def fit(cls, lessons: Lessons) -> None:
        member, ontology, kind = lessons.member, lessons.ontology, cls(lessons.reference, lessons.member)
        found = [kind._observed(Batch.of(own, lessons.reference)) for own in lessons.examples]
        votes = sparse.vstack([own for own, _, _ in found], format="csr")
        properties, species = (np.vstack([own[column] for own in found]) for column in (1, 2))
        member.values |= {
            "profile_inputs": _commonest(column_counts(votes), INPUT_TERMS).tolist(),
            "profile_outputs": _commonest(prior_of(member) * (ontology.depth > 0), OUTPUT_TERMS).tolist(),
        }
        member.tables["scaling"] = np.stack([properties.mean(axis=0), PROPERTY_SCALE / (properties.std(axis=0) + 1e-3)])
        sought = sparse.vstack([own.labels for own in lessons.examples], format="csr")
        whole = lessons.labels[np.concatenate([own.proteins for own in lessons.examples])]
        weight = ontology.aspects_of(sought) * novelty_weights(whole)[:, None]
        terms = kind._terms.to_numpy()
        inputs, labels = kind._inputs(votes, properties, species), ontology.propagate(whole)[:, terms]
        member.tables |= Network.fit(inputs, labels, weight, ontology.aspect[terms], lessons.random)._asdict()

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        query, column = np.nonzero(batch.once(self._estimates) >= MIN_CANDIDATE)
        yield matrix(query, self._terms[column], True, (len(batch.hits), len(self.ontology)))

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        estimates = np.column_stack([batch.once(self._estimates), np.full(len(batch.hits), np.nan)])
        return {"network": estimates[candidates.query, self._terms.get_indexer(candidates.term)]}

    @cached_property
    def _terms(self) -> pd.Index:
        return pd.Index(self.model.values["profile_outputs"], int)

    def _estimates(self, batch: Batch) -> Array:
        return Network(self.model.tables["hidden"], self.model.tables["output"])(self._inputs(*self._observed(batch)))

    def _observed(self, batch: Batch) -> tuple[Matrix, Array, Array]:
        return batch.once(_votes), batch.once(properties_of), Species(self.reference, self.model).likeness(batch)

    def _inputs(self, votes: Matrix, properties: Array, species: Array) -> Matrix:
        mean, scale = self.model.tables["scaling"]
        dense = np.column_stack([np.ones(len(species)), (properties - mean) * scale, 2 * species])
        return sparse.hstack([votes[:, self.model.values["profile_inputs"]], Matrix(dense)], "csr", np.float32)


def _votes(batch: Batch) -> Matrix:
    rows, own = batch.hits.rows, batch.knowledge
    weight = relative_bits(rows) ** 3 * (rows["evalue"].to_numpy() <= SIGNIFICANT_EVALUE)
    votes = (at_least(terms.vote(weight, propagated=True), MIN_VOTE) for terms in (batch.all, batch.experimental))
    return sparse.hstack([*votes, batch.all.ontology.propagate(own.untested + own.tested)], "csr", np.float32)


def _commonest(counts: Array, number: int) -> Array:
    return np.sort(np.argsort(-counts, kind="stable")[: min(number, np.count_nonzero(counts))])
