"""Running a model over many examples, with the trait that serving would choose."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

import torch

from models.decoding import consensus
from models.decoding.batch import write
from models.decoding.jobs import Job, seeds
from models.model import Model, Tokenised
from models.recipe import Decoding

_BATCH_SIZE = 32
_REPLIES_HELD = 16_384


class Likelihood(NamedTuple):
    nats: float
    tokens: float
    bytes: float
    trait_counts: list[float]

    @property
    def bits_per_byte(self) -> float:
        return self.nats / math.log(2) / self.bytes

    def trait_usage(self, labels: Iterable[str]) -> dict[str, float]:
        """The share of replies for which each label is chosen."""
        total = sum(self.trait_counts)
        return {label: n / total for label, n in zip(labels, self.trait_counts, strict=True)}


@torch.no_grad()
def labelled(model: Model, items: Sequence[Tokenised]) -> list[Tokenised]:
    """Give each item that lacks a label the personality model's likeliest."""
    result = list(items)
    if model.personality is not None and any(item.label is None for item in items):
        for rows in _batches([(0, len(item.personality_prompt)) for item in items]):
            best = model.personality([items[row].personality_prompt for row in rows]).argmax(-1)
            for row, label in zip(rows, best.tolist(), strict=True):
                result[row] = items[row]._replace(label=label)
    return result


@torch.no_grad()
def costs(model: Model, items: Sequence[Tokenised]) -> list[float]:
    """Of each reply, in nats."""
    items, nats = labelled(model, items), [0.0] * len(items)
    for rows in _batches([(len(item.reply) // 8, len(item.prompt)) for item in items]):
        batch = [items[row] for row in rows]
        encoded = model.response.encode([i.prompt for i in batch], [i.trail for i in batch])
        choice = model.response.choice([item.label for item in batch])
        found = model.response(encoded, choice, [item.reply for item in batch])
        for row, cost in zip(rows, found.tolist(), strict=True):
            nats[row] = cost
    return nats


def likelihood(model: Model, items: Sequence[Tokenised]) -> Likelihood:
    items = labelled(model, items)
    chosen = Counter(item.label for item in items)
    return Likelihood(
        nats=sum(costs(model, items)),
        tokens=sum(len(item.reply) + 1 for item in items),
        bytes=sum(item.reply_bytes for item in items),
        trait_counts=[chosen[label] for label in range(len(model.card.traits.labels))],
    )


def replies(model: Model, items: Sequence[Tokenised], settings: Decoding, seed: int) -> list[str]:
    items, texts = labelled(model, items), []
    for rows in batched(range(len(items)), _REPLIES_HELD // settings.replies, strict=False):
        jobs = [_job(items[row], settings, seed * len(items) + row) for row in rows]
        write(model.response, jobs)
        texts += [consensus.reply(job, model.response.backbone.vocabulary) for job in jobs]
    return texts


def _job(item: Tokenised, settings: Decoding, seed: int) -> Job:
    return Job(item.prompt, item.label, settings, seeds(seed, settings.replies), item.trail)


def _batches(lengths: list[tuple[int, int]]) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return (order[start : start + _BATCH_SIZE] for start in range(0, len(order), _BATCH_SIZE))
