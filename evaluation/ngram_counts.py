"""How many n-grams each hypothesis shares with its reference, for thousands of pairs at once."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import batched, chain

import numpy as np

_PAIRS_AT_ONCE = 1000

Symbols = Sequence[Hashable]


def count(pairs: Iterable[tuple[Symbols, Symbols]], orders: int) -> np.ndarray:
    """-> [orders, 3, pairs]: the n-grams that are written, expected, and both"""
    chunks = batched(pairs, _PAIRS_AT_ONCE, strict=False)
    return np.concatenate([_count(chunk, orders) for chunk in chunks], axis=2)


def _count(pairs: Sequence[tuple[Symbols, Symbols]], orders: int) -> np.ndarray:
    texts = list(chain.from_iterable(pairs))
    flat = list(chain.from_iterable(texts))
    numbers = {symbol: number for number, symbol in enumerate(set(flat))}
    symbols = np.fromiter(map(numbers.__getitem__, flat), np.int64, len(flat))
    lengths = np.array([len(text) for text in texts])
    owners = np.repeat(np.arange(len(texts)), lengths)
    # Each n-gram is numbered by the shorter one that it extends, and the empty one by its pair.
    starts, grams, ends = np.arange(len(flat)), owners // 2, lengths.cumsum()[owners]
    found = np.zeros((orders, 3, len(pairs)), np.int64)
    for order in range(orders):
        fits = starts + order < ends[starts]
        starts = starts[fits]
        keys = grams[fits] * len(numbers) + symbols[starts + order]
        distinct, grams = np.unique(keys, return_inverse=True)
        pair, side = np.zeros(len(distinct), np.int64), owners[starts] % 2
        pair[grams] = owners[starts] // 2
        each = np.bincount(2 * grams + side, minlength=2 * len(distinct)).reshape(-1, 2)
        found[order, :2] = np.maximum(lengths - order, 0).reshape(-1, 2).T
        found[order, 2] = np.bincount(pair, each.min(1), minlength=len(pairs))
    return found
