"""Rows that leave, repeat and join while a batch is decoded."""

from collections.abc import Sequence

import torch
from torch import Tensor

_SPARE_TOKENS = 16


def in_place(wanted: Sequence[int]) -> list[int]:
    """An order of `wanted` rows in which as many as possible stay put, as positions in `wanted`."""
    staying = {row: index for index, row in enumerate(wanted) if row < len(wanted)}
    moving = (index for index, row in enumerate(wanted) if staying.get(row) != index)
    return [staying[row] if row in staying else next(moving) for row in range(len(wanted))]


class Rows:
    """A new batch, given by where each of its rows was before."""

    def __init__(self, order: list[int], device: torch.device) -> None:
        self.order = order
        moved = [row for row, before in enumerate(order) if row != before]
        self.targets, self.sources = torch.tensor(
            [moved, [order[row] for row in moved]], dtype=torch.long, device=device
        )

    def of[T](self, items: Sequence[T]) -> list[T]:
        return [items[row] for row in self.order]


class Shelf:
    """A [rows, heads, length, width] tensor with room to spare, so that little is ever copied."""

    def __init__(self, tensor: Tensor) -> None:
        self._room, self._rows = tensor, len(tensor)

    def first(self, length: int) -> Tensor:
        """A view of that many tokens. Past a row's own length, it holds leftovers."""
        self._reserve(self._rows, length)
        return self._room[: self._rows, :, :length]

    def select(self, rows: Rows) -> None:
        self._reserve(len(rows.order), 0)
        if len(rows.targets):
            self._room[rows.targets] = self._room[rows.sources]
        self._rows = len(rows.order)

    def join(self, other: Shelf) -> None:
        rows, length = self._rows + other._rows, other._room.shape[2]
        self._reserve(rows, length)
        self._room[self._rows : rows, :, :length] = other.first(length)
        self._rows = rows

    def _reserve(self, rows: int, length: int) -> None:
        old, (places, heads, room, width) = self._room, self._room.shape
        if rows > places or length > room:
            longer = room if length <= room else length + _SPARE_TOKENS
            more = max(rows, min(places, 2 * rows)) if rows <= places else max(rows, 2 * places)
            self._room = old.new_zeros(more, heads, longer, width)
            self._room[: self._rows, :, :room] = old[: self._rows]
