"""Weighing several members' evidence on validation data, which also calibrates it."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import BaseModel
from scipy.optimize import minimize

from models.classify import outputs
from models.classify.folds import Answers

# Pulls towards the base rates, in nats. They matter only where validation data is scarce.
_WEIGHT_PENALTY = 5.0
_SHIFT_PENALTY = 50.0


class Stack(BaseModel):
    """Evidence is a member's [passages, labels] logits, less their mean over its training data."""

    weights: list[float]
    base: list[float]
    """The logits without any evidence."""

    @classmethod
    def fit(cls, evidence: Sequence[np.ndarray], answers: Answers, prior: np.ndarray) -> Self:
        """No weight is negative: a member that errs on validation data is left out."""
        if not (count := len(evidence)):
            return cls(weights=[], base=prior.tolist())
        spreads = np.array([member.std() + 1e-9 for member in evidence])
        scaled = np.stack(evidence, axis=-1) / spreads
        penalties = np.repeat([_WEIGHT_PENALTY, _SHIFT_PENALTY], [count, len(prior)])

        def cost(values: np.ndarray) -> tuple[float, np.ndarray]:
            logits = prior + values[count:] + scaled @ values[:count]
            errors = outputs.probabilities(logits, answers.exclusive) - answers.truth
            slopes = np.concatenate([np.tensordot(errors, scaled), errors.sum(0)])
            nats = outputs.nats(logits, answers.truth, answers.exclusive).sum()
            return nats + penalties @ values**2 / 2, slopes + penalties * values

        bounds = [(0, None)] * count + [(None, None)] * len(prior)
        best = minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds).x
        return cls(weights=(best[:count] / spreads).tolist(), base=(prior + best[count:]).tolist())

    def logits(self, evidence: Sequence[np.ndarray], passages: int) -> np.ndarray:
        weighted = (weight * member for weight, member in zip(self.weights, evidence, strict=True))
        return sum(weighted, start=np.tile(self.base, (passages, 1)))


def calibrated_loss(evidence: np.ndarray, answers: Answers) -> float:
    """The log loss of one member, once it is calibrated."""
    stack = Stack.fit([evidence], answers, outputs.prior(answers.truth, answers.exclusive))
    logits = stack.logits([evidence], len(evidence))
    return outputs.nats(logits, answers.truth, answers.exclusive).mean()
