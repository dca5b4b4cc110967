"""What the blend knows before it sees any hit, from labelled proteins outside the training sample."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from esgpfp.arrays import Array, Matrix, column_counts, divide, entry_rows, keep_entries, with_values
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
HIDDEN_UNITS = 512
RIDGE = 300
MAX_PROTEINS = 60_000


@dataclass(frozen=True, eq=False)
class Background:
    """Each probability is among the proteins that have a label in the term's aspect."""

    prior: Array  # by term
    species: Array  # the NCBI ids of the best labelled
    species_prior: Array  # species x term
    association: Matrix  # annotation x label: P(label | any annotation with that term)
    regressed_terms: Array
    projection: Array  # (1 + property) x unit
    coefficients: Array  # (1 + unit) x regressed term

    @classmethod
    def fit(cls, reference: Reference, labels: Matrix, proteins: Array, random: np.random.Generator) -> "Background":
        ontology = reference.ontology
        proteins = np.sort(random.permutation(proteins)[:MAX_PROTEINS])
        held, aspect = ontology.propagate(labels[proteins]), ontology.aspect
        judged = ontology.aspects_of(held)
        prior = divide(column_counts(held), judged.sum(axis=0)[aspect])

        taxon = reference.annotations.taxon[proteins]
        taxa, sizes = np.unique(taxon[taxon > 0], return_counts=True)
        largest = np.argsort(-sizes, kind="stable")[:SPECIES]
        species = taxa[largest[sizes[largest] >= MIN_SPECIES_PROTEINS]]
        member = (taxon == species[:, None]).astype(float)
        species_prior = (member @ held + SPECIES_SHRINKAGE * prior) / ((member @ judged)[:, aspect] + SPECIES_SHRINKAGE)

        given = Matrix(reference.annotations.terms[proteins].T, dtype=np.float32)
        together = given @ held
        totals = (given @ judged)[entry_rows(together), aspect[together.indices]] + ASSOCIATION_SHRINKAGE
        association = with_values(together, (together.data / totals).astype(np.float32))
        association = keep_entries(association, (together.data > 1) & (association.data >= MIN_ASSOCIATION))

        terms = np.flatnonzero(prior >= MIN_REGRESSED_PRIOR)
        properties = sequence_properties(reference.sequences.take(reference.sequence_of[proteins]).to_pylist())
        projection = _random_projection(properties, random)
        units = _hidden(properties, projection)
        coefficients = np.zeros((units.shape[1], len(terms)))
        penalty = np.diag([1e-6, *[RIDGE] * (units.shape[1] - 1)])
        for index in range(3):
            own, columns = units[judged[:, index]], aspect[terms] == index
            targets = held[np.flatnonzero(judged[:, index])][:, terms[columns]]
            coefficients[:, columns] = np.linalg.solve(own.T @ own + penalty, own.T @ targets)
        tables = species_prior.astype(np.float32), association.sorted_indices()
        return cls(prior, species, *tables, terms, projection, coefficients.astype(np.float32))

    def from_properties(self, properties: Array) -> Array:
        """Sequence x regressed term: a rough probability."""
        return _rowwise(_hidden(properties, self.projection, _rowwise), self.coefficients)


def _random_projection(properties: Array, random: np.random.Generator) -> Array:
    """Random directions through the standardised properties, as one affine map."""
    width = properties.shape[1]
    directions = random.normal(size=(width, HIDDEN_UNITS)) / np.sqrt(width) / (properties.std(axis=0)[:, None] + 1e-3)
    return np.vstack([random.normal(size=HIDDEN_UNITS) / 2 - properties.mean(axis=0) @ directions, directions])


def _hidden(properties: Array, projection: Array, multiply: Callable[[Array, Array], Array] = np.matmul) -> Array:
    ones = np.ones((len(properties), 1))
    return np.hstack([ones, np.maximum(multiply(np.hstack([ones, properties]), projection), 0)])


def _rowwise(first: Array, second: Array) -> Array:
    """A product in which each row is summed in one fixed order; BLAS's order depends on the other rows."""
    return sparse.csr_array(first) @ second
