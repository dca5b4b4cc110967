"""Softmax regression, for the two small fits that need it."""

import numpy as np

from esgpfp.core.arrays import Array, rowwise_product

_PENALTY = 1.0


def probabilities(features: Array, weights: Array, possible: Array | None = None) -> Array:
    """Row x class."""
    logits = rowwise_product(features, weights)
    logits = logits if possible is None else np.where(possible, logits, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit_weights(features: Array, outcomes: Array, classes: int) -> Array:
    from scipy.optimize import minimize

    truth = np.eye(classes)[outcomes]

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, classes)
        predicted = probabilities(features, weights)
        gradient = rowwise_product(features.T, predicted - truth) + _PENALTY * weights
        return _PENALTY * (flat**2).sum() / 2 - np.log(predicted[truth > 0] + 1e-300).sum(), gradient.ravel()

    found = minimize(loss, np.zeros(features.shape[1] * classes), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return found.x.reshape(-1, classes).round(5)
