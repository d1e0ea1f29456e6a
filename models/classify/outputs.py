"""From logits to probabilities and decisions, for exclusive and independent labels alike.

Every array is [passages, labels].
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from corpora.labelled.passages import Attribute, Passage


def targets(passages: Sequence[Passage], attribute: Attribute) -> np.ndarray:
    return np.array([[label in p.labels for label in attribute.labels] for p in passages])


def prior(truth: np.ndarray, exclusive: bool) -> np.ndarray:
    """-> [labels] the logits of the base rates"""
    rates = (truth.sum(0) + 0.5) / (len(truth) + 1)
    return np.log(rates) if exclusive else special.logit(rates)


def probabilities(logits: np.ndarray, exclusive: bool) -> np.ndarray:
    return special.softmax(logits, axis=-1) if exclusive else special.expit(logits)


def decisions(logits: np.ndarray, exclusive: bool) -> np.ndarray:
    return np.eye(logits.shape[1], dtype=bool)[logits.argmax(1)] if exclusive else logits > 0


def dominant(logits: np.ndarray, base: np.ndarray, exclusive: bool) -> np.ndarray:
    """-> [passages] one label each. Of independent ones, that which is most above its base rate."""
    return (logits if exclusive else logits - base).argmax(-1)


def correct(logits: np.ndarray, truth: np.ndarray, exclusive: bool) -> np.ndarray:
    """-> [passages, questions]: one question, or one for each independent label"""
    same = decisions(logits, exclusive) == truth
    return same.all(1, keepdims=True) if exclusive else same


def nats(logits: np.ndarray, truth: np.ndarray, exclusive: bool) -> np.ndarray:
    """-> [passages, questions] the log loss"""
    if exclusive:
        return -(special.log_softmax(logits, axis=1) * truth).sum(1, keepdims=True)
    return np.logaddexp(0, np.where(truth, -logits, logits))
