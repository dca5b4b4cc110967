"""ESG, the extended similarity group method (Chitale et al. 2009, Eq. 1-5 and 7-9).

One level is P = W1 A, and two are P = W1 (v A + (1 - v) W2 A); more nest in the same way. Multiplied out,
that is P = U A, where U holds the share of the query's weight that comes to rest on each protein.
"""

from functools import cache
from threading import Lock

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, divide, entries, entry_rows, keep_entries, matrix, values_at, with_values
from esgpfp.core.fam import fingerprint
from esgpfp.core.hits import MAX_EVALUE, MEDIUM_HITS, HitList, Hits, significance
from esgpfp.core.propagation import raise_parents
from esgpfp.methods.method import ESG_PAPER, Ballot, Method, Scored, Setup
from esgpfp.runtime.errors import UsageError


def hit_weights(rows: pd.DataFrame, max_evalue: float) -> Array:
    """Eq. 1: each hit's share of its search's total significance."""
    weight, query = significance(np.log10(rows["evalue"].to_numpy()), max_evalue), rows["query"].to_numpy()
    return divide(weight, np.bincount(query, weight)[query])


class Esg(Method):
    citation = f"ESG ({ESG_PAPER})"
    options = ("use_levels", "use_hits", "max_evalue", "stage_weight", "propagate", "fam", "no_fam", "fam_threshold")

    def __init__(self, setup: Setup):
        super().__init__(setup)
        settings, searched = setup.settings, setup.search.settings
        self.levels = settings.use_levels or searched.levels
        self.hits = settings.use_hits or searched.hits_per_level
        self.hit_list = HitList.MEDIUM if self.hits <= MEDIUM_HITS else HitList.LONG
        self.max_evalue = settings.max_evalue or MAX_EVALUE
        self.scores_ancestors, self._graph, self._lock = settings.propagate, cache(setup.graph), Lock()
        if self.levels == 1 and not settings.use_levels:
            deeper = "add --use-levels 2" if setup.search.stored_neighbors else "run `search` or `predict --method esg`"
            self.notes.append(f"ESG uses one level, since these hits were searched with one; for two, {deeper}")
        if self.levels > setup.search.levels_available:
            raise UsageError(f"these hits have {searched.levels} of {self.levels} levels; search with more --levels")
        if self.levels > 1 and self.hits > searched.hits_per_level:
            raise UsageError(
                f"the search kept {searched.hits_per_level} hits a level; lower --use-hits, or search again"
            )
        self.fam = None if setup.fam is None else keep_entries(setup.fam, setup.fam.data > settings.fam_threshold)
        if self.fam is not None and not self.fam.nnz:
            self.notes.append(f"No association in this FAM is above {settings.fam_threshold:g}, so it changes no score")

    def header(self) -> dict[str, object]:
        fam = {} if self.fam is None else {"fam-threshold": self.settings.fam_threshold}
        return {
            "use-levels": self.levels,
            "use-hits": self.hits,
            "max-evalue": self.max_evalue,
            "stage-weight": self.settings.stage_weight,
            "propagate": self.settings.propagate,
            "fam": fingerprint(self.setup.fam),
            **fam,
        }

    def score(self, hits: Hits) -> Scored:
        rows = hits.best(self.hits, self.max_evalue)
        shape = len(hits), len(self.reference)
        flow = matrix(rows["query"], rows["subject"], hit_weights(rows, self.max_evalue), shape)
        v, rested = self.settings.stage_weight, Matrix(shape)
        for _ in range(self.levels - 1):
            onward, stranded = self._next_level(flow, hits.excluded)
            rested, flow = rested + v * flow + (1 - v) * stranded, (1 - v) * onward
        own_terms = self.propagated_terms if self.settings.propagate else self.direct_terms
        terms = (own_terms,) if self.fam is None else (self._associated_terms, own_terms)
        ballot = Ballot.cast(len(hits), _voters(rows, rested + flow), *terms)
        return Scored(entries(ballot.tally()), ballot)

    def _next_level(self, flow: Matrix, excluded: Matrix) -> tuple[Matrix, Matrix]:
        """Eq. 4: the flow passed on to each protein's own hits, and that of proteins with none."""
        with self._lock:
            graph = self._graph()
        assert graph is not None
        proteins, columns = np.unique(flow.indices, return_inverse=True)
        lists = graph.best(proteins, self.hits, self.max_evalue)
        lists = with_values(lists, significance(lists.data, self.max_evalue))

        # A query's excluded entries leave every list, and what remains is renormalised.
        queries = entry_rows(flow)
        totals = (lists @ np.ones(lists.shape[1]))[columns] - values_at(excluded @ lists.T, queries, columns)
        has_hits = totals > 1e-6
        shares = divide(flow.data, totals * has_hits)
        onward = matrix(queries, columns, shares, (flow.shape[0], len(proteins))) @ lists
        onward.sort_indices()
        onward = keep_entries(onward, ~values_at(excluded, entry_rows(onward), onward.indices))
        return onward, keep_entries(flow, ~has_hits)

    def _associated_terms(self, proteins: Array) -> Matrix:
        """Eq. 8 and 9: a term that a protein lacks counts by its associations, up to 1."""
        terms = self.direct_terms(proteins)
        terms = self.organism.possible(terms + terms @ self.fam).minimum(1)
        return raise_parents(terms, self.ontology) if self.settings.propagate else terms


def _voters(first_level: pd.DataFrame, weights: Matrix) -> pd.DataFrame:
    """The query's own hits in rank order, then the proteins beyond them by weight."""
    weights.sort_indices()
    query, subject = first_level["query"].to_numpy(), first_level["subject"].to_numpy()
    own = first_level[["query", "subject", "evalue"]].assign(weight=values_at(weights, query, subject))
    is_own = values_at(matrix(query, subject, True, weights.shape), entry_rows(weights), weights.indices)
    beyond = entries(keep_entries(weights, ~is_own), "weight").rename(columns={"term": "subject"})
    beyond = beyond.iloc[np.argsort(-beyond["weight"].to_numpy(), kind="stable")]
    return pd.concat([own, beyond]).sort_values("query", kind="stable")
