"""The terms that a query has already: those of its own entry, and another tool's."""

from collections.abc import Iterable

import numpy as np

from esgpfp.core.arrays import Array, Matrix, at_least, divide
from esgpfp.learning.evidence.association import MIN_CANDIDATE, association_table, sixth_powers
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence


class OwnTerms(Evidence):
    explained = {
        "own_untested": "whether its own entry or an added tool has the term, or one below it",
        "own_association": "association with the terms that it has already",
    }

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        own = batch.knowledge
        yield self.ontology.propagate(own.untested)
        yield at_least((own.untested + own.tested) @ self.model.once(association_table), 2 * MIN_CANDIDATE)

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        own, ontology, table = batch.knowledge, self.ontology, self.model.once(association_table)
        query, aspect, every = candidates.query, ontology.aspect[candidates.term], own.untested + own.tested
        by_aspect = np.eye(3)[ontology.aspect]
        terms, children = np.diff(every.indptr)[query], Matrix(ontology.parents.T).astype(float)
        parents = np.diff(ontology.parents.indptr)[candidates.term]
        features = {
            "own_untested": candidates.values(ontology.propagate(own.untested)),
            "own_untested_below": candidates.values(own.untested.astype(float) @ ontology.ancestors),
            "own_direct": candidates.values(own.untested),
            "own_untested_in_aspect": (own.untested @ by_aspect)[query, aspect],
            "own_untested_parents": divide(candidates.values(ontology.propagate(own.untested) @ children), parents),
            "own_association": divide(candidates.values(every @ table), terms),
            "own_best_association": candidates.values(every @ self.model.once(sixth_powers)) ** (1 / 6),
            "own_tested": np.diff(own.tested.indptr)[query],
            "own_tested_in_aspect": (own.tested @ by_aspect)[query, aspect],
            "own_tested_parents": divide(candidates.values(ontology.propagate(own.tested) @ children), parents),
            "own_tested_association": candidates.values(own.tested @ table),
        }
        return {name: np.where(terms > 0, values, np.nan) for name, values in features.items()}
