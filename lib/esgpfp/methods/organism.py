"""Which well-studied species a query is most like. Each has its own biology and its own habits of annotation."""

import numpy as np
import pandas as pd

from esgpfp.arrays import Array, rowwise_product
from esgpfp.hits import SIGNIFICANT_EVALUE, Hits, whole_identity
from esgpfp.reference import Reference

_IDENTITY_STEPS = np.array([0.1, 0.25, 0.4, 0.6, 0.8, 0.92])
_PENALTY = 1.0


def species_columns(taxa: Array, species: Array) -> Array:
    """Each taxon's place among the species; all others share the place after the last."""
    return pd.Index(species).get_indexer(taxa) % (len(species) + 1)


def nearest_by_species(hits: Hits, reference: Reference, species: Array) -> Array:
    """Query x species: the identity of the closest significant hit there."""
    rows = hits.rows[hits.rows["evalue"] <= SIGNIFICANT_EVALUE]
    nearest = np.zeros((len(hits), len(species) + 1))
    columns = species_columns(reference.annotations.taxon[rows["subject"]], species)
    np.maximum.at(nearest, (rows["query"].to_numpy(), columns), whole_identity(rows))
    return nearest


def clues(nearest: Array, by_composition: Array) -> Array:
    """A close hit in mouse suggests human, not mouse, so identities enter in steps with weights of their own."""
    steps = (nearest[:, :, None] >= _IDENTITY_STEPS).reshape(len(nearest), -1)
    relative = (nearest / (nearest.max(axis=1, keepdims=True) + 1e-6)) ** 3
    return np.column_stack([np.ones(len(nearest)), steps, relative, 5 * by_composition])


def probabilities(clues: Array, weights: Array, possible: Array | None = None) -> Array:
    """Query x species, by softmax regression."""
    logits = rowwise_product(clues, weights)
    logits = logits if possible is None else np.where(possible, logits, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit_weights(clues: Array, columns: Array, classes: int) -> Array:
    from scipy.optimize import minimize

    truth = np.eye(classes)[columns]

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, classes)
        predicted = probabilities(clues, weights)
        gradient = rowwise_product(clues.T, predicted - truth) + _PENALTY * weights
        return _PENALTY * (flat**2).sum() / 2 - np.log(predicted[truth > 0] + 1e-300).sum(), gradient.ravel()

    found = minimize(loss, np.zeros(clues.shape[1] * classes), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return found.x.reshape(-1, classes).round(5)
