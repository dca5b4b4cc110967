"""The blend's evidence: candidate terms for each query, and a row of numbers for each candidate."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from esgpfp.arrays import (
    Array,
    Matrix,
    divide,
    entry_rows,
    keep_entries,
    matrix,
    rank_in_run,
    rowwise_product,
    with_values,
)
from esgpfp.hits import MAX_EVALUE, SIGNIFICANT_EVALUE, Hits, whole_identity
from esgpfp.methods import organism, pfp, softmax
from esgpfp.methods.background import Background
from esgpfp.methods.method import significance
from esgpfp.methods.properties import SUMMARY, sequence_properties
from esgpfp.reference import Reference
from esgpfp.settings import SearchSettings

# A term is a candidate if it has this share of some vote, or this probability by association or by prior.
MIN_VOTE = 0.1
MIN_ASSOCIATION = 0.12
MIN_PRIOR = 0.06
# The sum of a high power stands in for a maximum, so that one matrix product gives every vote.
_POWER = 16


@dataclass(frozen=True, eq=False)
class Evidence:
    """A batch of hits with each hit's own annotations, one row a hit."""

    hits: Hits
    direct: Matrix
    experimental: Matrix

    @classmethod
    def of(cls, hits: Hits, reference: Reference) -> "Evidence":
        subject = hits.rows["subject"].to_numpy()
        return cls(hits, reference.annotations.terms[subject], reference.annotations.experimental[subject])


@dataclass(frozen=True, eq=False)
class Candidates:
    query: Array
    term: Array
    features: dict[str, Array]
    carried: Matrix  # hit x term, with ancestors


class _Cells:
    """The candidates' places in the query x term table."""

    def __init__(self, chosen: Array):
        self.query, self.term = np.divmod(np.flatnonzero(chosen), chosen.shape[1])
        self.place = np.full(chosen.shape, len(self.term), np.int32)  # all other cells share one spare place
        self.place[self.query, self.term] = np.arange(len(self.term))

    def values(self, table: Matrix) -> Array:
        return np.bincount(self.place[entry_rows(table), table.indices], table.data, len(self.term) + 1)[:-1]


class Features:
    def __init__(
        self,
        reference: Reference,
        background: Background,
        species_weights: Array,
        fam: Matrix,
        possible_species: Array | None = None,
    ):
        self.species_weights, self.possible_species = species_weights, possible_species
        self.ontology, self.reference, self.background, self.fam = reference.ontology, reference, background, fam
        prior, parents = background.prior, self.ontology.parents
        rarest_parent = np.ones(len(prior))
        np.minimum.at(rarest_parent, entry_rows(parents), prior[parents.indices])
        self.of_term = {
            "prior": prior,
            "prior_given_parents": divide(prior, rarest_parent),
            "depth": self.ontology.depth,
            "annotated": np.log1p(reference.proteins_under()).round(1),
        }
        self.sharp_association = with_values(background.association, background.association.data.astype(float) ** 6)
        self.common = prior >= MIN_PRIOR
        self.regressed_column = np.full(len(prior), -1)
        self.regressed_column[background.regressed_terms] = np.arange(len(background.regressed_terms))

    def __call__(self, evidence: Evidence) -> Candidates:
        hits, association = evidence.hits, self.background.association
        weights = _hit_weights(hits.rows)
        sources = {"any": evidence.direct, "tested": evidence.experimental}
        carried = {source: terms @ self.ontology.ancestors for source, terms in sources.items()}

        def vote(weight: pd.Series, source: str, terms: Matrix) -> Matrix:
            """Query x term: the share of the weight, among hits with any annotation from this source."""
            return (_shares(hits, weight.to_numpy() * (np.diff(sources[source].indptr) > 0)) @ terms).sorted_indices()

        esg = vote(weights["esg"], "any", evidence.direct)
        associated = keep_entries(esg, esg.data >= 0.02) @ association
        votes = (vote((weights["bits"] + weights["esg"]) ** 2, source, terms) for source, terms in carried.items())
        cells = self._candidates([*((own, MIN_VOTE) for own in votes), (associated, MIN_ASSOCIATION)])

        features = {name: values[cells.term] for name, values in self.of_term.items()}
        features["esg_direct"], features["association"] = cells.values(esg), cells.values(associated)
        features["pfp_fam"] = cells.values(vote(weights["pfp"], "any", evidence.direct) @ self.fam)
        for source, terms in sources.items():
            nearest = vote(weights["sharp"] * weights["count"], source, terms)
            own = self._votes(hits, weights, carried[source], cells) | self._associations(nearest, cells)
            features |= {f"{source}_{name}": values for name, values in own.items()}
        features |= self._about_query(hits, cells.query, cells.term)
        features = {name: values.astype(np.float32) for name, values in features.items()}
        return Candidates(cells.query, cells.term, features, carried["any"])

    def _votes(self, hits: Hits, weights: pd.DataFrame, carried: Matrix, cells: _Cells) -> dict[str, Array]:
        """For each kind of weight: how much of it carries the term, against all that votes in the aspect."""
        owner, aspect = hits.rows["query"].to_numpy(), self.ontology.aspect[cells.term]
        # Candidate x hit: whether the hit carries the term. One product then gives every vote.
        places = cells.place[owner[entry_rows(carried)], carried.indices]
        shape = len(cells.term) + 1, len(owner)
        sums = (sparse.csc_array((np.ones(len(places)), places, carried.indptr), shape=shape) @ weights.to_numpy())[:-1]
        own_hits = matrix(owner, np.arange(len(owner)), 1.0, (len(hits), len(owner)))
        voting = self.ontology.aspects_of(carried)
        totals = np.stack([own_hits @ (weights.to_numpy() * voting[:, [index]]) for index in range(3)])

        features = {}
        for column, name in enumerate(weights):
            root = 1 / _POWER if name in ("closest", "strongest") else 1
            own, total = sums[:, column] ** root, (totals[..., column] ** root)[aspect, cells.query]
            if name != "pfp":
                features[f"{name}_share"] = divide(own, total)
            if name in ("closest", "strongest", "count", "pfp"):
                features |= {name: own, f"{name}_total": total}
        return features

    def _associations(self, profile: Matrix, cells: _Cells) -> dict[str, Array]:
        """Over the terms of a query's nearest hits: the mean association with each label, and about the best."""
        profile = keep_entries(profile, profile.data > 0.05)
        mean = with_values(profile, profile.data / profile.sum(axis=1)[entry_rows(profile)])
        return {
            "mean_association": cells.values(mean @ self.background.association),
            "best_association": cells.values(profile.power(3) @ self.sharp_association) ** (1 / 6),
        }

    def _candidates(self, sources: list[tuple[Matrix, float]]) -> _Cells:
        chosen = np.tile(self.common, (sources[0][0].shape[0], 1))
        for values, lowest in sources:
            enough = values.data >= lowest
            chosen[entry_rows(values)[enough], values.indices[enough]] = True
        return _Cells(chosen & (self.ontology.depth > 0))

    def _about_query(self, hits: Hits, query: Array, term: Array) -> dict[str, Array]:
        background = self.background
        properties = sequence_properties([sequence or "" for sequence in hits.sequences])
        of_terms, of_species = background.from_properties(properties)
        nearest = organism.nearest_by_species(hits, self.reference, background.species)
        species = softmax.probabilities(
            organism.clues(nearest, of_species), self.species_weights, self.possible_species
        )
        terms, column = np.unique(term, return_inverse=True)
        estimates = {
            "species": rowwise_product(species, background.species_prior[:, terms])[query, column],
            "sequence": np.column_stack([of_terms, np.zeros(len(hits))])[query, self.regressed_column[term]],
        }
        return {
            **{f"by_{name}": values for name, values in estimates.items()},
            **{f"{name}_lift": values / (background.prior[term] + 1e-3) for name, values in estimates.items()},
            **{f"species_{index}": own[query] for index, own in enumerate(species.T)},
            **{name: properties[query, column] for column, name in enumerate(SUMMARY)},
        }


def _shares(hits: Hits, weight: Array) -> Matrix:
    """Query x hit: the hit's share of its query's weight."""
    owner = hits.rows["query"].to_numpy()
    shares = divide(weight, np.bincount(owner, weight)[owner])
    return matrix(owner, np.arange(len(owner)), shares, (len(hits), len(owner)))


def _hit_weights(rows: pd.DataFrame) -> pd.DataFrame:
    log_evalue, bits = np.log10(rows["evalue"].to_numpy()), np.maximum(rows["bitscore"].to_numpy(float), 1)
    significant, identity = rows["evalue"].to_numpy() <= SIGNIFICANT_EVALUE, whole_identity(rows)
    within_n = rank_in_run(rows["query"].to_numpy()) < SearchSettings.hits_per_level
    weights = {
        "esg": significance(log_evalue, MAX_EVALUE) * within_n,
        "pfp": significance(log_evalue, pfp.MAX_EVALUE),
        "bits": bits * significant,
        "identity": bits * identity * significant,
        "sharp": bits**3,
        "count": significant.astype(float),
        "closest": identity**_POWER * significant,
        "strongest": bits**_POWER,
    }
    return pd.DataFrame(weights)
