"""Intervals for figures that are made of sums, by drawing whole authors or scenes again."""

from collections.abc import Callable

import numpy as np

DRAWS = 1000
_DRAWS_AT_ONCE = 50


def estimate(
    terms: np.ndarray, groups: np.ndarray, figure: Callable[[np.ndarray], np.ndarray]
) -> tuple[float, list[float]]:
    """Give a figure and its 95% interval. `figure` maps [..., terms] sums to [...] values."""
    _, groups = np.unique(groups, return_inverse=True)
    sums = np.stack([np.bincount(groups, column) for column in terms.T], axis=1)
    random, evenly = np.random.default_rng(0), np.full(len(sums), 1 / len(sums))
    drawn = [
        figure(random.multinomial(len(sums), evenly, _DRAWS_AT_ONCE) @ sums)
        for _ in range(DRAWS // _DRAWS_AT_ONCE)
    ]
    return float(figure(sums.sum(0))), np.percentile(drawn, [2.5, 97.5]).tolist()


def percent(hits: np.ndarray, tries: np.ndarray, groups: np.ndarray) -> tuple[float, list[float]]:
    """100 * sum(hits) / sum(tries)"""
    terms = np.stack(np.broadcast_arrays(hits, tries), axis=1).astype(float)
    return estimate(terms, groups, lambda sums: 100 * sums[..., 0] / sums[..., 1].clip(min=1))
