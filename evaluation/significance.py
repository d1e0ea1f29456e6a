"""Intervals for a paired difference that varies with both the seed and the dialogue."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import t

from corpora.dialogue import Example

LEVEL = 0.05
POWER = 0.8
_FEW_DIALOGUES = 10
_STRETCH = 20


class Difference(NamedTuple):
    mean: float
    margin: float
    """Infinite if the data cannot bound it."""
    detectable: float
    """The smallest true difference that this study would find with probability `POWER`."""
    seeds: int

    @property
    def sign(self) -> int:
        """Zero if the interval holds zero."""
        return int(np.sign(self.mean)) if abs(self.mean) > self.margin else 0


def clusters(examples: Sequence[Example]) -> list[int]:
    """Replies of one dialogue are not independent. A few long dialogues are cut into stretches."""
    sizes = Counter(example.dialogue for example in examples)
    few = _effective_count(np.array(list(sizes.values()))) < _FEW_DIALOGUES
    numbers: list[int] = []
    for size in sizes.values():
        first, parts = numbers[-1] + 1 if numbers else 0, max(1, few * round(size / _STRETCH))
        numbers += [first + index * parts // size for index in range(size)]
    return numbers


def paired(
    differences: ArrayLike, weights: ArrayLike, cluster: ArrayLike, comparisons: int
) -> Difference:
    """Estimate sum(differences) / sum(weights) from [seeds, replies] differences.

    The interval holds for `comparisons` such estimates at once (Bonferroni). With one seed, it
    covers the choice of dialogues alone.
    """
    cluster = np.asarray(cluster)
    sums = np.array([np.bincount(cluster, row) for row in np.asarray(differences, dtype=float)])
    sizes = np.bincount(cluster, np.asarray(weights, dtype=float))
    seeds, mean = len(sums), float(sums.mean() / sizes.mean())
    if _effective_count(sizes) < 2:
        return Difference(mean, np.inf, np.inf, seeds)
    parts = _variances((sums - mean * sizes) / sizes.mean(), sizes)
    margin = _reach(parts, 1 - LEVEL / 2 / comparisons)
    return Difference(mean, margin, margin + _reach(parts, POWER), seeds)


def _effective_count(sizes: np.ndarray) -> float:
    """How many clusters of equal size would hold as much evidence (Kish)."""
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def _variances(cells: np.ndarray, sizes: np.ndarray) -> list[tuple[float, float]]:
    """What seeds and dialogues add to the mean of a table of residuals, with their freedom."""
    seeds, dialogues = cells.shape
    # A large dialogue pulls the mean towards itself, which shrinks its own residual.
    by_dialogue = (np.square(cells.mean(0)) / (1 - sizes / sizes.sum())).sum() / dialogues**2
    freedom = max(1, _effective_count(np.square(sizes)) - 1)  # Variance grows with size squared.
    if seeds == 1:
        return [(by_dialogue, freedom)]
    # Noise in single cells shows in both margins, and must count once.
    residuals = cells - cells.mean(0) - cells.mean(1, keepdims=True) + cells.mean()
    noise = np.square(residuals).sum() / ((seeds - 1) * (dialogues - 1) * cells.size)
    return [(cells.mean(1).var(ddof=1) / seeds, seeds - 1), (max(0, by_dialogue - noise), freedom)]


def _reach(parts: list[tuple[float, float]], quantile: float) -> float:
    """Cochran and Cox's weighted t. With three seeds, Satterthwaite's would cry wolf."""
    weighted = sum(t.ppf(quantile, freedom) * variance for variance, freedom in parts)
    return float(weighted and weighted / np.sqrt(sum(variance for variance, _ in parts)))
