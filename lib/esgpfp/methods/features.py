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
from esgpfp.methods import organism, pfp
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
        self.ontology, self.reference, self.background, self.fam = (reference.ontology, reference, background, fam)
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
        hits, ontology = evidence.hits, self.ontology
        owner, weights = hits.rows["query"].to_numpy(), _hit_weights(hits.rows)
        own_hits = matrix(owner, np.arange(len(owner)), 1.0, (len(hits), len(owner)))
        carried = {"any": evidence.direct @ ontology.ancestors, "tested": evidence.experimental @ ontology.ancestors}
        voting = {
            name: ontology.aspects_of(terms)
            for name, terms in (("any", evidence.direct), ("tested", evidence.experimental))
        }

        def shares(weight: Array) -> Matrix:
            return matrix(owner, np.arange(len(owner)), divide(weight, (own_hits @ weight)[owner]), own_hits.shape)

        profile = shares(weights["esg"].to_numpy()) @ evidence.direct
        association = keep_entries(profile, profile.data >= 0.02).sorted_indices() @ self.background.association
        by_fam = (shares(weights["pfp"].to_numpy()) @ evidence.direct).sorted_indices() @ self.fam
        broad = (weights["bits"] + weights["esg"]).to_numpy() ** 2
        votes = (shares(broad) @ carried["any"], shares(broad * voting["tested"].any(axis=1)) @ carried["tested"])
        query, term = self._candidates([(votes[0], MIN_VOTE), (votes[1], MIN_VOTE), (association, MIN_ASSOCIATION)])
        aspect = ontology.aspect[term]

        place = np.full((len(hits), len(ontology)), len(query), np.int32)
        place[query, term] = np.arange(len(query))

        def at_candidates(values: Matrix) -> Array:
            return np.bincount(place[entry_rows(values), values.indices], values.data, len(query) + 1)[:-1]

        features = {name: values[term] for name, values in self.of_term.items()}
        features |= {
            "esg_direct": at_candidates(profile),
            "association": at_candidates(association),
            "pfp_fam": at_candidates(by_fam),
        }
        for source, terms in carried.items():
            # Candidate x hit: whether the hit carries the term. One product then gives each weighted vote.
            cells = place[np.repeat(owner, np.diff(terms.indptr)), terms.indices]
            carriers = sparse.csc_array((np.ones(len(cells)), cells, terms.indptr), shape=(len(query) + 1, len(owner)))
            sums = (carriers @ weights.to_numpy())[:-1]
            totals = np.stack([own_hits @ (weights.to_numpy() * voting[source][:, [index]]) for index in range(3)])
            for column, name in enumerate(weights):
                own, total = sums[:, column], totals[aspect, query, column]
                if name in ("closest", "strongest"):
                    own, total = own ** (1 / _POWER), (totals[..., column] ** (1 / _POWER))[aspect, query]
                if name != "pfp":
                    features[f"{source}_{name}_share"] = divide(own, total)
                if name in ("closest", "strongest", "count", "pfp"):
                    features |= {f"{source}_{name}": own, f"{source}_{name}_total": total}
        for source, terms in (("any", evidence.direct), ("tested", evidence.experimental)):
            nearest = shares(weights["sharp"].to_numpy() * weights["count"].to_numpy() * voting[source].any(axis=1))
            mean, best = self._associations(nearest @ terms)
            features[f"{source}_mean_association"] = at_candidates(mean)
            features[f"{source}_best_association"] = at_candidates(best) ** (1 / 6)
        features |= self._about_query(hits, query, term)
        return Candidates(
            query, term, {name: values.astype(np.float32) for name, values in features.items()}, carried["any"]
        )

    def _associations(self, profile: Matrix) -> tuple[Matrix, Matrix]:
        """Over the terms of a query's nearest hits: the mean association with each label, and a sum of sixth powers."""
        profile = keep_entries(profile, profile.data > 0.05).sorted_indices()
        mean = with_values(profile, profile.data / profile.sum(axis=1)[entry_rows(profile)])
        return mean @ self.background.association, profile.power(3) @ self.sharp_association

    def _candidates(self, sources: list[tuple[Matrix, float]]) -> tuple[Array, Array]:
        chosen = np.tile(self.common, (sources[0][0].shape[0], 1))
        for values, lowest in sources:
            enough = values.data >= lowest
            chosen[entry_rows(values)[enough], values.indices[enough]] = True
        return np.divmod(np.flatnonzero(chosen & (self.ontology.depth > 0)), len(self.ontology))

    def _about_query(self, hits: Hits, query: Array, term: Array) -> dict[str, Array]:
        background = self.background
        properties = sequence_properties([sequence or "" for sequence in hits.sequences])
        of_terms, of_species = background.from_properties(properties)
        nearest = organism.nearest_by_species(hits, self.reference, background.species)
        species = organism.probabilities(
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
