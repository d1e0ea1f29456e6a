"""The order of training: batches of similar length, fixed by the seed and the epoch."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import TypeVar

from models.model import Tokenised
from models.recipe import Optim

T = TypeVar("T")
Batch = Sequence[Tokenised]

# A pool of random examples is cut by reply length into bands, and each band by prompt length.
_BANDS_IN_POOL = 4
_BATCHES_IN_BAND = 8


def steps_per_epoch(examples: int, optim: Optim) -> int:
    return math.ceil(examples / (optim.batch_size * optim.accumulate))


def steps(
    items: Sequence[Tokenised], optim: Optim, seed: int, done: int
) -> Iterator[Sequence[Batch]]:
    """Yield each step's batches without end, skipping the first `done` steps."""
    first_epoch, skipped = divmod(done, steps_per_epoch(len(items), optim))
    for epoch in count(first_epoch):
        batches = _epoch(items, optim.batch_size, Random(f"{seed}/{epoch}"))
        yield from islice(_chunks(batches, optim.accumulate), skipped, None)
        skipped = 0


def _epoch(items: Sequence[Tokenised], size: int, random: Random) -> list[Batch]:
    shuffled = random.sample(items, len(items))
    batches: list[Batch] = []
    for pool in _chunks(shuffled, size * _BATCHES_IN_BAND * _BANDS_IN_POOL):
        by_reply = sorted(pool, key=lambda item: len(item.reply))
        for band in _chunks(by_reply, size * _BATCHES_IN_BAND):
            batches += _chunks(sorted(band, key=lambda item: len(item.prompt)), size)
    random.shuffle(batches)
    return batches


def _chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
