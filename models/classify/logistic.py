"""Many logistic regressions on one matrix at once.

Reading the matrix is nearly all of the cost, so every label of every fold shares each pass.
"""

from typing import Any

import numpy as np
from scipy.special import expit, logit

_TOLERANCE = 0.1
"""A bound on the weights' relative error. The true error is far smaller."""
_MAX_PASSES = 60


class Regressions:
    """Column k predicts `truth[:, k]` from the rows `used[:, k]`, with features centred on them."""

    def __init__(self, values: Any, truth: np.ndarray, used: np.ndarray) -> None:
        self.values, self.truth, self.used = values, truth, used.astype(np.float32)
        self.shares = self.used / self.used.sum(0)
        self.base = logit(_dot(self.shares, truth).clip(1e-4, 1 - 1e-4))
        self.weights = np.zeros((values.shape[1], truth.shape[1]), dtype=np.float32)
        self.evidence = np.zeros(truth.shape, dtype=np.float32)
        """The logits less their base, in unused rows too."""

    def fit(self, penalty: float) -> None:
        """By conjugate gradients from the present weights, with `penalty * weights**2 / 2`."""
        direction = last = np.zeros_like(self.weights)
        for _ in range(_MAX_PASSES):
            errors = self.used * (expit(self.base + self.evidence) - self.truth)
            slope = self.values.T @ (errors - self.shares * errors.sum(0))
            slope += penalty * self.weights
            size, weight = _dot(slope, slope), _dot(self.weights, self.weights)
            if (size <= (_TOLERANCE * penalty) ** 2 * weight).all():
                return
            kept = _ratio(size - _dot(slope, last), _dot(last, last)).clip(min=0)
            direction, last = kept * direction - slope, slope
            self._advance(direction, penalty)

    def offsets(self) -> np.ndarray:
        """What `values @ weights` lacks of the evidence."""
        return -_dot(self.shares, self.values @ self.weights)

    def _advance(self, direction: np.ndarray, penalty: float) -> None:
        """To the lowest point along the direction, which Newton's method finds on logits alone."""
        change = self.values @ direction
        change -= _dot(self.shares, change)
        along, length = _dot(self.weights, direction), _dot(direction, direction)
        step = np.zeros_like(length)
        for _ in range(3):
            chances = expit(self.base + self.evidence + step * change)
            slope = _dot(self.used * (chances - self.truth), change)
            curve = _dot(self.used * (chances * (1 - chances)).clip(min=0.02), change**2)
            step -= _ratio(slope + penalty * (along + step * length), curve + penalty * length)
        self.weights += step * direction
        self.evidence += step * change


def _dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Of each column with its partner."""
    return np.einsum("ij,ij->j", one, other)


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros_like(above), where=below > 0)
