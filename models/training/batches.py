"""The order of training: batches of similar length, fixed by the seed and the epoch."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import Protocol

from models.recipe import Optim


class Item(Protocol):
    @property
    def lengths(self) -> tuple[int, int]:
        """The two that padding depends on, the costlier first."""


# A pool of random examples is cut by one length into bands, and each band by the other.
_BANDS_IN_POOL = 4
_BATCHES_IN_BAND = 8


def steps_per_epoch(examples: int, optim: Optim) -> int:
    return math.ceil(examples / (optim.batch_size * optim.accumulate))


def total_steps(examples: int, optim: Optim) -> int:
    steps = steps_per_epoch(examples, optim) * optim.epochs
    return min(steps, optim.max_steps or steps)


def validates(step: int, examples: int, optim: Optim) -> bool:
    interval = optim.validate_every or steps_per_epoch(examples, optim)
    return step % interval == 0 or step == total_steps(examples, optim)


def steps[T: Item](
    items: Sequence[T], optim: Optim, seed: int, done: int
) -> Iterator[Sequence[Sequence[T]]]:
    """Yield each step's batches without end, skipping the first `done` steps."""
    first_epoch, skipped = divmod(done, steps_per_epoch(len(items), optim))
    for epoch in count(first_epoch):
        batches = _epoch(items, optim.batch_size, Random(f"{seed}/{epoch}"))
        yield from islice(_chunks(batches, optim.accumulate), skipped, None)
        skipped = 0


def _epoch[T: Item](items: Sequence[T], size: int, random: Random) -> list[Sequence[T]]:
    shuffled = random.sample(items, len(items))
    batches: list[Sequence[T]] = []
    for pool in _chunks(shuffled, size * _BATCHES_IN_BAND * _BANDS_IN_POOL):
        ordered = sorted(pool, key=lambda item: item.lengths[0])
        for band in _chunks(ordered, size * _BATCHES_IN_BAND):
            batches += _chunks(sorted(band, key=lambda item: item.lengths[1]), size)
    random.shuffle(batches)
    return batches


def _chunks[U](items: Sequence[U], size: int) -> Iterator[Sequence[U]]:
    return (items[start : start + size] for start in range(0, len(items), size))
