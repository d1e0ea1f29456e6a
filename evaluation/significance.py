"""Intervals for a paired difference that varies with both the seed and the dialogue."""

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
    few = len({example.dialogue for example in examples}) < _FEW_DIALOGUES
    keys = [(example.dialogue, few and i // _STRETCH) for i, example in enumerate(examples)]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return [numbers[key] for key in keys]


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
    seeds, dialogues = sums.shape
    mean = float(sums.mean() / sizes.mean())
    if dialogues < 2:
        return Difference(mean, np.inf, np.inf, seeds)
    parts = _variances((sums - mean * sizes) / sizes.mean())
    margin = _reach(parts, 1 - LEVEL / 2 / comparisons)
    return Difference(mean, margin, margin + _reach(parts, POWER), seeds)


def _variances(cells: np.ndarray) -> dict[str, tuple[float, int]]:
    """What each source adds to the mean of a [seeds, dialogues] table, with its freedom."""
    seeds, dialogues = cells.shape
    by_dialogue = cells.mean(0).var(ddof=1) / dialogues
    if seeds == 1:
        return {"dialogues": (by_dialogue, dialogues - 1)}
    # Noise in single cells shows in both margins, and must count once.
    residuals = cells - cells.mean(0) - cells.mean(1, keepdims=True) + cells.mean()
    noise = np.square(residuals).sum() / ((seeds - 1) * (dialogues - 1) * cells.size)
    return {
        "seeds": (cells.mean(1).var(ddof=1) / seeds, seeds - 1),
        "dialogues": (max(0, by_dialogue - noise), dialogues - 1),
    }


def _reach(parts: dict[str, tuple[float, int]], quantile: float) -> float:
    """Cochran and Cox's weighted t. With three seeds, Satterthwaite's would cry wolf."""
    weighted = sum(t.ppf(quantile, freedom) * variance for variance, freedom in parts.values())
    return float(weighted and weighted / np.sqrt(sum(v for v, _ in parts.values())))
