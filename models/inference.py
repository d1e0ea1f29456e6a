"""Running a model over many examples, with the trait that serving would choose."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch

from models.decoding import generate
from models.model import Model, Tokenised
from models.recipe import Decoding

_BATCH_SIZE = 32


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
def likelihood(model: Model, items: Sequence[Tokenised]) -> Likelihood:
    nats = 0.0
    counts = torch.zeros(len(model.card.traits))
    for rows in _batches([(len(item.reply) // 8, len(item.prompt)) for item in items]):
        batch = [items[row] for row in rows]
        choice = model.likeliest_traits(batch)
        encoded = model.response.encode([item.prompt for item in batch])
        nats += model.response(encoded, choice, [item.reply for item in batch]).sum().item()
        if choice is not None:
            counts += choice.sum(0).cpu()
    tokens = sum(len(item.reply) + 1 for item in items)
    return Likelihood(nats, tokens, sum(item.reply_bytes for item in items), counts.tolist())


@torch.no_grad()
def replies(model: Model, items: Sequence[Tokenised], settings: Decoding, seed: int) -> list[str]:
    texts = [""] * len(items)
    for rows in _batches([(0, len(item.prompt)) for item in items]):
        batch = [items[row] for row in rows]
        seeds = [seed * len(items) + row for row in rows]
        prompts = [item.prompt for item in batch]
        written = generate(model.response, prompts, model.likeliest_traits(batch), settings, seeds)
        for row, ids in zip(rows, written, strict=True):
            texts[row] = model.response.backbone.vocabulary.decode(ids)
    return texts


def _batches(lengths: list[tuple[int, int]]) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return (order[start : start + _BATCH_SIZE] for start in range(0, len(order), _BATCH_SIZE))
