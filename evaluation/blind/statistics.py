"""Intervals and agreement, for answers that share raters and items."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.stats import t

Interval = list[float] | None


class Estimate(NamedTuple):
    mean: float
    variance: float
    freedom: int
    size: int

    @classmethod
    def of(cls, values: Sequence[float], *groupings: Sequence[Hashable]) -> Self:
        """Two-way cluster-robust (Cameron, Gelbach and Miller 2011), and never below one way's.

        A grouping with a single member, such as the only rater, is taken as given.
        """
        residuals = np.subtract(values, mean := float(np.mean(values)))
        ways = [_clustered(residuals, groups) for groups in groupings if len(set(groups)) > 1]
        if not ways:
            return cls(mean, np.inf, 0, len(values))
        alone, _ = _clustered(residuals, range(len(values)))
        variances, freedoms = zip(*ways, strict=True)
        variance = max(sum(variances) - (len(ways) - 1) * alone, *variances, alone)
        return cls(mean, variance, min(freedoms), len(values))

    def interval(self, lowest: float, highest: float) -> Interval:
        if not (self.freedom and self.variance):  # Unanimous answers give no scale for doubt.
            return None
        margin = t.ppf(0.975, self.freedom) * self.variance**0.5
        return [max(lowest, self.mean - margin), min(highest, self.mean + margin)]

    def share_interval(self) -> Interval:
        """Wilson's, in percent, for as many independent answers as would be as precise."""
        if not self.freedom:
            return None
        spread = self.mean * (1 - self.mean)
        count = spread / self.variance if spread else self.size
        pull = t.ppf(0.975, self.freedom) ** 2 / count
        centre, margin = self.mean + pull / 2, (pull * spread + pull**2 / 4) ** 0.5
        return [float(100 * (centre + side * margin) / (1 + pull)) for side in (-1, 1)]


def _clustered(residuals: np.ndarray, groups: Sequence[Hashable]) -> tuple[float, int]:
    sums = np.bincount(np.unique(np.array(groups), return_inverse=True)[1], residuals)
    freedom = len(sums) - 1
    return float(np.square(sums).sum() / len(residuals) ** 2 * len(sums) / freedom), freedom


def alpha(values: Sequence[float], items: Sequence[int]) -> float | None:
    """Krippendorff's, for an interval scale. None without shared items, or without variation."""
    by_item = defaultdict(list)
    for item, value in zip(items, values, strict=True):
        by_item[item].append(value)
    shared = [given for given in by_item.values() if len(given) > 1]
    pooled = [value for given in shared for value in given]
    if len(set(pooled)) < 2:
        return None
    within = sum(len(given) * np.var(given, ddof=1) for given in shared) / len(pooled)
    return float(1 - within / np.var(pooled, ddof=1))
