"""CAFA's usual baselines: term frequency, and a vote of the hits."""

from functools import cache

import numpy as np
import pandas as pd

from esgpfp.core.annotations import proteins_under
from esgpfp.core.arrays import Array, Matrix, divide, entries, entry_rows, with_values
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, first, whole_identity
from esgpfp.core.ontology import Ontology
from esgpfp.methods.method import Ballot, Method, Scored, Setup
from esgpfp.organisms.organism import Organism
from esgpfp.runtime.errors import UsageError

HITS = 100


def shares(weights: Matrix, terms: Matrix, ontology: Ontology) -> Matrix:
    """Each term's share of the weight of the voters that have any term in its aspect."""
    votes, totals = weights @ terms, weights @ ontology.aspects_of(terms)
    return with_values(votes, votes.data / totals[entry_rows(votes), ontology.aspect[votes.indices]])


class _Baseline(Method):
    scores_ancestors = True

    def __init__(self, setup: Setup):
        super().__init__(setup)
        annotations = self.reference.annotations
        self.annotations = annotations.experimental if self.settings.experimental_only else annotations.terms
        if not self.annotations.nnz:
            raise UsageError("the reference has no experimental annotation; leave out --experimental-only")


class Naive(_Baseline):
    """Every query gets each term at its frequency among the proteins annotated in that aspect."""

    citation = "their frequency in the reference"
    options = ("experimental_only",)

    def __init__(self, setup: Setup):
        super().__init__(setup)
        self.frequency = cache(self._frequency)

    def _frequency(self, organism: Organism) -> Array:
        annotations, experimental = organism.possible(self.annotations), self.settings.experimental_only
        whole = annotations.nnz == self.annotations.nnz
        under = (
            self.reference.proteins_under(experimental=experimental)
            if whole
            else proteins_under(annotations, self.ontology)
        )
        return divide(under, self.ontology.highest_in_aspect(under))

    def header(self) -> dict[str, object]:
        return {"experimental-only": self.settings.experimental_only}

    def score(self, hits: Hits) -> Scored:
        frequency = self.frequency(self.organism)
        common = np.flatnonzero(frequency > max(self.min_score - 1e-4, 0))
        term = np.tile(common, len(hits))
        query = np.repeat(np.arange(len(hits)), len(common))
        nobody = Ballot.cast(len(hits), hits.rows.assign(weight=0.0), self.direct_terms)
        return Scored(pd.DataFrame({"query": query, "term": term, "score": frequency[term]}), nobody)


class Vote(_Baseline):
    """The share of hit weight that carries a term or one of its descendants."""

    citation = "a weighted vote of the hits"
    options = ("use_hits", "max_evalue", "vote_weight", "experimental_only")

    def header(self) -> dict[str, object]:
        return {
            "use-hits": self.settings.use_hits or HITS,
            "max-evalue": self.settings.max_evalue or SIGNIFICANT_EVALUE,
            "vote-weight": self.settings.vote_weight,
            "experimental-only": self.settings.experimental_only,
        }

    def score(self, hits: Hits) -> Scored:
        settings = self.settings
        number, max_evalue = settings.use_hits or HITS, settings.max_evalue or SIGNIFICANT_EVALUE
        if settings.experimental_only:
            tested = np.diff(self.annotations.indptr)[hits.rows["subject"]] > 0
            rows = first(hits.rows[tested & (hits.rows["evalue"] <= max_evalue)], number)
        else:
            rows = hits.best(number, max_evalue)
        # Bit score x identical residues / longer length is Zhang and Freddolino's (2024) weight.
        voters = rows.assign(weight=rows["bitscore"] * (1 if settings.vote_weight == "bits" else whole_identity(rows)))
        possible, propagate = self.organism.possible, self.ontology.propagate
        ballot = Ballot.cast(len(hits), voters, lambda proteins: propagate(possible(self.annotations[proteins])))
        return Scored(entries(shares(ballot.weights(), ballot.terms, self.ontology)), ballot)
