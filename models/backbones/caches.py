"""The keys and values that a Transformer's decoder keeps between tokens."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from models.backbones.rows import Rows, Shelf, in_place
from models.layers import KeysValues, over_keys


class _Cache:
    def __init__(
        self, layers: Iterable[KeysValues], lengths: list[int], device: torch.device
    ) -> None:
        self.shelves = [Shelf(half) for layer in layers for half in layer]
        self.lengths, self.device = lengths, device

    def select(self, rows: Rows) -> None:
        self.lengths = rows.of(self.lengths)
        for shelf in self.shelves:
            shelf.select(rows)

    def join(self, other: Any) -> None:
        self.lengths = self.lengths + other.lengths
        for shelf, theirs in zip(self.shelves, other.shelves, strict=True):
            shelf.join(theirs)

    def _layer(self, index: int) -> KeysValues:
        longest = max(self.lengths)
        return KeysValues(*(shelf.first(longest) for shelf in self.shelves[2 * index :][:2]))

    def _mask(self) -> Tensor | None:
        if min(self.lengths) == (longest := max(self.lengths)):
            return None
        lengths = torch.tensor(self.lengths, device=self.device)
        return over_keys(torch.arange(longest, device=self.device) < lengths[:, None])


class Past(_Cache):
    """Of the tokens that each row has read. Rows need not be equally far along."""

    def __init__(self, device: torch.device) -> None:
        super().__init__((), [], device)
        self.is_first_pass = True

    def advance(self, real: Tensor) -> Tensor:
        """Make way for [rows, length] tokens, of which some are `real`. -> their positions"""
        self.is_first_pass = not self.lengths
        if self.is_first_pass:
            self.lengths, self.mask = real.sum(1).tolist(), None
            return torch.arange(real.shape[1], device=self.device)[None]
        self._places = tuple(
            torch.tensor([range(len(self.lengths)), self.lengths], device=self.device)
        )
        self.lengths = [length + 1 for length in self.lengths]
        self.mask = self._mask()
        return self._places[1][:, None]

    def update(self, keys: Tensor, values: Tensor, layer: int, **_: Any) -> KeysValues:
        """Add the new tokens', and give all of a layer's. `transformers` calls it too."""
        if self.is_first_pass:
            self.shelves += Shelf(keys), Shelf(values)
            return KeysValues(keys, values)
        whole, (rows, positions) = self._layer(layer), self._places
        whole.keys[rows, :, positions] = keys[:, :, 0]
        whole.values[rows, :, positions] = values[:, :, 0]
        return whole

    def attend(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """All are [rows, heads, length, width]."""
        whole = self.update(keys, values, layer)
        return F.scaled_dot_product_attention(
            queries, *whole, attn_mask=self.mask, is_causal=self.is_first_pass
        )

    def visible(self, positions: Tensor) -> Tensor:
        """-> [rows, 1, length, keys], for attention that needs its mask spelt out"""
        count = positions.shape[1] if self.is_first_pass else max(self.lengths)
        return torch.arange(count, device=self.device) <= positions[:, None, :, None]


class Dialogue(_Cache):
    """Of the encoded prompts. The samples or beams of one prompt share its only copy."""

    def __init__(self, layers: Iterable[KeysValues], real: Tensor) -> None:
        super().__init__(layers, real.sum(1).tolist(), real.device)
        self._seat(list(range(len(real))))

    def select(self, rows: Rows) -> None:
        owners = rows.of(self._owners)
        alive = sorted(set(owners))
        order = [alive[index] for index in in_place(alive)]
        super().select(Rows(order, self.device))
        renumbered = {before: now for now, before in enumerate(order)}
        self._seat([renumbered[owner] for owner in owners])

    def join(self, other: Dialogue) -> None:
        owners = self._owners + [len(self.lengths) + owner for owner in other._owners]
        super().join(other)
        self._seat(owners)

    def attend(self, layer: int, queries: Tensor, scale: float | None = None) -> Tensor:
        """[rows, heads, length, width] -> the same"""
        source = self._layer(layer)
        if self._seats is None:
            return F.scaled_dot_product_attention(queries, *source, self._real, scale=scale)
        # A prompt's rows ask together, as if they were the tokens of one row.
        (owners, seats), (_, heads, _, width) = self._seats, queries.shape
        seated = queries.new_zeros(len(self.lengths), heads, self._most_seats, width)
        seated[owners, :, seats] = queries[:, :, 0]
        mixed = F.scaled_dot_product_attention(seated, *source, self._real, scale=scale)
        return mixed[owners, :, seats, None]

    def _seat(self, owners: list[int]) -> None:
        self._owners, self._real, self._seats = owners, self._mask(), None
        if owners != list(range(len(self.lengths))):
            taken, seats = Counter[int](), []
            for owner in owners:
                seats.append(taken[owner])
                taken[owner] += 1
            self._seats = tuple(torch.tensor([owners, seats], device=self.device))
            self._most_seats = max(seats) + 1


class Caches(NamedTuple):
    """The state of an encoder-decoder."""

    dialogue: Dialogue
    reply: Past

    @classmethod
    def of(cls, layers: Iterable[KeysValues], real: Tensor) -> Caches:
        return cls(Dialogue(layers, real), Past(real.device))

    def select(self, rows: Rows) -> None:
        self.dialogue.select(rows)
        self.reply.select(rows)

    def join(self, other: Caches) -> None:
        self.dialogue.join(other.dialogue)
        self.reply.join(other.reply)
