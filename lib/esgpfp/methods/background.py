"""What the blend knows before it sees any hit, from labelled proteins outside the training sample."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from esgpfp.arrays import Array, Matrix, divide, entry_rows, keep_entries, rowwise_product, with_values
from esgpfp.methods.organism import species_columns
from esgpfp.methods.properties import sequence_properties
from esgpfp.reference import Reference

SPECIES = 12
MIN_SPECIES_PROTEINS = 200
# A small count is pulled toward the overall frequency, or toward 0, as if by this many further proteins.
SPECIES_SHRINKAGE = 50
ASSOCIATION_SHRINKAGE = 5
MIN_ASSOCIATION = 0.03
# Sequence properties are regressed on the terms with at least this prior, through random hidden units.
MIN_REGRESSED_PRIOR = 0.01
MAX_HIDDEN_UNITS = 1024
RIDGE_PER_UNIT = 0.65
MAX_PROTEINS = 60_000


def novelty_weights(labels: Matrix) -> Array:
    """A much studied protein has many labels and would dominate a fit, but new proteins are like the little studied."""
    return 4 / np.maximum(np.diff(labels.indptr), 2)


@dataclass(frozen=True, eq=False)
class Background:
    """Each probability is among the proteins that have a label in the term's aspect."""

    prior: Array  # by term
    species: Array  # the NCBI ids of the best labelled
    species_prior: Array  # species x term; the last row is for all other organisms
    association: Matrix  # annotation x label: P(label | any annotation with that term)
    regressed_terms: Array
    projection: Array  # (1 + property) x unit
    coefficients: Array  # (1 + unit) x (regressed term, then species)

    @classmethod
    def fit(cls, reference: Reference, labels: Matrix, proteins: Array, random: np.random.Generator) -> "Background":
        ontology, aspect = reference.ontology, reference.ontology.aspect
        proteins = np.sort(random.permutation(proteins)[:MAX_PROTEINS])
        held, weight = ontology.propagate(labels[proteins]), novelty_weights(labels[proteins])
        judged = ontology.aspects_of(held)
        prior = divide(weight @ held, (weight @ judged)[aspect])

        taxon = reference.annotations.taxon[proteins]
        taxa, sizes = np.unique(taxon[taxon > 0], return_counts=True)
        largest = np.argsort(-sizes, kind="stable")[:SPECIES]
        species = taxa[largest[sizes[largest] >= MIN_SPECIES_PROTEINS]]
        member = np.eye(len(species) + 1)[species_columns(taxon, species)]
        say = member.T * weight
        species_prior = (say @ held + SPECIES_SHRINKAGE * prior) / ((say @ judged)[:, aspect] + SPECIES_SHRINKAGE)

        given = Matrix(reference.annotations.terms[proteins].T)
        given = with_values(given, weight[given.indices])
        together = given @ held
        totals = (given @ judged)[entry_rows(together), aspect[together.indices]] + ASSOCIATION_SHRINKAGE
        association = with_values(together, (together.data / totals).astype(np.float32))
        association = keep_entries(association, (together.data > 1) & (association.data >= MIN_ASSOCIATION))

        terms = np.flatnonzero(prior >= MIN_REGRESSED_PRIOR)
        properties = sequence_properties(reference.sequences.take(reference.sequence_of[proteins]).to_pylist())
        projection = _random_projection(properties, random)
        units = _hidden(properties, projection)
        coefficients = np.zeros((units.shape[1], len(terms)))
        for index in range(3):
            columns = aspect[terms] == index
            coefficients[:, columns] = _ridge(units, held[:, terms[columns]], weight * judged[:, index])
        coefficients = np.hstack([coefficients, _ridge(units, member, weight)]).astype(np.float32)
        tables = species_prior.astype(np.float32), association.sorted_indices()
        return cls(prior, species, *tables, terms, projection, coefficients)

    def from_properties(self, properties: Array) -> tuple[Array, Array]:
        """Rough probabilities: sequence x regressed term, and sequence x species."""
        estimates = rowwise_product(_hidden(properties, self.projection, rowwise_product), self.coefficients)
        return estimates[:, : len(self.regressed_terms)], estimates[:, len(self.regressed_terms) :]


def _ridge(units: Array, targets: Array | Matrix, weight: Array) -> Array:
    weighted = units.T * weight
    penalty = np.full(units.shape[1], RIDGE_PER_UNIT * units.shape[1])
    penalty[0] = 1e-6  # the intercept is free
    return np.linalg.solve(weighted @ units + np.diag(penalty), weighted @ targets)


def _random_projection(properties: Array, random: np.random.Generator) -> Array:
    """Random directions through the standardised properties, as one affine map."""
    width, units = properties.shape[1], min(MAX_HIDDEN_UNITS, len(properties) // 10 + 1)
    directions = random.normal(size=(width, units)) / np.sqrt(width) / (properties.std(axis=0)[:, None] + 1e-3)
    return np.vstack([random.normal(size=units) / 2 - properties.mean(axis=0) @ directions, directions])


def _hidden(properties: Array, projection: Array, multiply: Callable[[Array, Array], Array] = np.matmul) -> Array:
    ones = np.ones((len(properties), 1))
    return np.hstack([ones, np.maximum(multiply(np.hstack([ones, properties]), projection), 0)])
