"""A network with one hidden layer, that gives each of many labels a probability."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from esgpfp.core.arrays import Array, Matrix, rowwise_product

MAX_HIDDEN_UNITS = 384
EPOCHS = 7
BATCH_SIZE = 256
LEARNING_RATE = 2e-3
INPUT_DROPOUT, HIDDEN_DROPOUT = 0.2, 0.3
_WARM_UP_STEPS = 30


class Network(NamedTuple):
    hidden: Array  # input x unit
    output: Array  # unit x label, with the labels' biases as a last row

    def __call__(self, inputs: Matrix) -> Array:
        return expit(rowwise_product(np.maximum(inputs @ self.hidden, 0), self.output[:-1]) + self.output[-1])

    @classmethod
    def fit(cls, inputs: Matrix, labels: Matrix, weight: Array, group: Array, random: np.random.Generator) -> Network:
        """By Adam on the cross-entropy. `weight` is row x group, and `group` is each label's."""
        rows, units = len(weight), min(MAX_HIDDEN_UNITS, len(weight) // 20 + 1)
        totals = (labels.T @ weight)[np.arange(len(group)), group]
        biases = logit((totals + 0.5) / (weight.sum(axis=0)[group] + 1))
        output = np.vstack([random.normal(0, 0.01, (units, len(group))), biases])
        network = cls(random.normal(0, 0.03, (inputs.shape[1], units)).astype(np.float32), output.astype(np.float32))
        moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in network]
        batches = [
            own for _ in range(EPOCHS) for own in np.array_split(random.permutation(rows), rows // BATCH_SIZE + 1)
        ]
        for step, own in enumerate(batches):
            rate = LEARNING_RATE * min((step + 1) / _WARM_UP_STEPS, 1) * (1 - step / len(batches))
            shares = (weight[own] / len(own)).astype(np.float32)[:, group]
            gradients = network._gradients(inputs[own], labels[own].toarray(), shares, random)
            for layer, gradient, (mean, square) in zip(network, gradients, moments, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 + 1e-12 - square)
                layer -= rate * mean / np.sqrt(square)
        return network

    def _gradients(self, inputs: Matrix, labels: Array, weight: Array, random: np.random.Generator) -> list[Array]:
        def dropout(share: float, shape: tuple[int, ...]) -> Array:
            return (random.random(shape, np.float32) >= share) / np.float32(1 - share)

        inputs.data *= dropout(INPUT_DROPOUT, inputs.data.shape)
        sums = inputs @ self.hidden
        slopes = (sums > 0) * dropout(HIDDEN_DROPOUT, sums.shape)
        units = np.hstack([sums * slopes, np.ones((len(sums), 1), np.float32)])
        errors = (expit(units @ self.output) - labels) * weight
        return [inputs.T @ (errors @ self.output[:-1].T * slopes), units.T @ errors]
