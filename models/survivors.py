"""Shrinking a batch while it is decoded."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


class Survivors:
    """The rows that go on. The last of them fill the gaps, so the others' caches stay in place."""

    def __init__(self, rows: Sequence[int], device: torch.device) -> None:
        count = len(rows)
        gaps = sorted(set(range(count)) - set(rows))
        fillers = [row for row in rows if row >= count]
        moves = dict(zip(gaps, fillers, strict=True))
        self.order = [moves.get(row, row) for row in range(count)]
        """Where each row was before."""
        self._gaps, self._fillers = torch.tensor([gaps, fillers], dtype=torch.long, device=device)

    def of(self, batch: Tensor) -> Tensor:
        """It overwrites the rows that have ended."""
        batch[self._gaps] = batch[self._fillers]
        return batch[: len(self.order)]

    def keep_in(self, cache: Any) -> None:
        """In a cache of `transformers`."""
        for layer in cache.layers:
            layer.keys, layer.values = self.of(layer.keys), self.of(layer.values)
