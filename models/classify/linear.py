"""Logistic regression on one source's features, tuned on folds inside its training data."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from models.classify.features.base import Matrix
from models.classify.folds import Answers
from models.classify.logistic import Regressions
from models.classify.stacking import calibrated_loss

_MAX_NGRAMS = 100_000
_PENALTIES = (10, 2, 0.4, 0.08, 0.016)
_WORTHWHILE_NATS = 2e-4
_MAX_DEVIATIONS = 6


class Linear(NamedTuple):
    keys: np.ndarray
    """The n-grams that it knows. Empty for dense features."""
    centre: np.ndarray
    scale: np.ndarray
    weights: np.ndarray = np.zeros(0)  # [features, labels]
    offset: np.ndarray = np.zeros(0)  # [labels]

    @classmethod
    def fit(cls, matrix: Matrix, answers: Answers, folds: np.ndarray) -> tuple[Self, np.ndarray]:
        """Give the folds' mean model, and each row's evidence from the one that lacks it."""
        scaling = cls._scaling(matrix)
        (rows, labels), count = answers.truth.shape, folds.max() + 1
        # One label against the rest, for each fold and label.
        used = np.repeat(folds[:, None] != np.arange(count), labels, axis=1)
        fits = Regressions(scaling.scaled(matrix), np.tile(answers.truth, count), used)
        best_loss = np.inf
        for penalty in _PENALTIES:
            fits.fit(penalty)
            evidence = fits.evidence.reshape(rows, count, labels)[np.arange(rows), folds]
            if (loss := calibrated_loss(evidence, answers)) > best_loss - _WORTHWHILE_NATS:
                break
            best_loss, best_evidence = loss, evidence
            weights = fits.weights.reshape(-1, count, labels).mean(1)
            offset = fits.offsets().reshape(count, labels).mean(0)
        return scaling._replace(weights=weights, offset=offset), best_evidence

    def evidence(self, matrix: Matrix) -> np.ndarray:
        return self.scaled(matrix) @ self.weights + self.offset

    def scaled(self, matrix: Matrix) -> Any:
        """Rows have a length of about one: TF-IDF for n-grams, and else standard scores."""
        if matrix.keys is None:
            scores = ((matrix.values - self.centre) * self.scale).astype(np.float32)
            return scores.clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS) / len(self.scale) ** 0.5
        _, theirs, ours = np.intersect1d(matrix.keys, self.keys, True, return_indices=True)
        counts = matrix.values[:, theirs]
        weighted = (1 + np.log(counts.data)) * self.scale[ours][counts.indices]
        shape = (counts.shape[0], len(self.scale))
        values = sparse.csr_matrix((weighted, ours[counts.indices], counts.indptr), shape)
        lengths = np.sqrt(np.asarray(values.power(2).sum(1)))
        values.data /= np.repeat(lengths.ravel(), np.diff(values.indptr))
        return values

    @classmethod
    def _scaling(cls, matrix: Matrix) -> Self:
        if matrix.keys is None:
            values = matrix.values.astype(np.float32)
            return cls(np.zeros(0, np.uint64), values.mean(0), 1 / (values.std(0) + 1e-6))
        documents = np.bincount(matrix.values.indices, minlength=len(matrix.keys))
        commonest = np.sort(np.argsort(-documents, kind="stable")[:_MAX_NGRAMS])
        kept = commonest[documents[commonest] > 1]
        rarity = 1 + np.log(matrix.values.shape[0] / documents[kept], dtype=np.float32)
        # One column more, so that a text without any repeated n-gram still has a row.
        return cls(matrix.keys[kept], np.zeros(0), np.append(rarity, np.float32(1)))
