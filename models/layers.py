"""The layers that networks trained from scratch share."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def split_heads(states: Tensor, heads: int) -> Tensor:
    """[batch, length, width] -> [batch, heads, length, width / heads]"""
    return torch.unflatten(states, -1, (heads, -1)).transpose(1, 2)


def join_heads(states: Tensor) -> Tensor:
    return states.transpose(1, 2).flatten(2)


def over_keys(mask: Tensor) -> Tensor:
    """[batch, length] -> the shape in which attention takes a padding mask."""
    return mask[:, None, None, :]


class KeysValues(NamedTuple):
    keys: Tensor  # [batch, heads, length, width / heads]
    values: Tensor


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)

    def project(self, source: Tensor) -> KeysValues:
        keys, values = self.key_value(source).chunk(2, dim=-1)
        return KeysValues(split_heads(keys, self.heads), split_heads(values, self.heads))

    def forward(self, states: Tensor, attend: Callable[..., Tensor], *arguments: Tensor) -> Tensor:
        """`attend` takes the queries, and then the `arguments`."""
        return self.out(join_heads(attend(split_heads(self.query(states), self.heads), *arguments)))


class FeedForward(nn.Sequential):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__(
            nn.LayerNorm(width),
            nn.Linear(width, 4 * width),
            nn.GELU(),
            nn.Linear(4 * width, width),
            nn.Dropout(dropout),
        )


class Embedding(nn.Module):
    """Tokens with sinusoidal positions, which set no limit on length."""

    def __init__(self, size: int, width: int, dropout: float) -> None:
        super().__init__()
        self.width = width
        self.tokens = nn.Embedding(size, width)
        self.dropout = nn.Dropout(dropout)
        nn.init.normal_(self.tokens.weight, std=0.5 / math.sqrt(width))

    def forward(self, ids: Tensor, positions: Tensor | None = None) -> Tensor:
        if positions is None:
            positions = torch.arange(ids.shape[1], device=ids.device)
        rates = torch.logspace(0, -3, self.width // 2, device=ids.device)
        angles = positions[..., None] * rates
        waves = torch.cat([angles.sin(), angles.cos()], dim=-1)
        return self.dropout(self.tokens(ids) * math.sqrt(self.width) + waves / 2)


class EncoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.dropout = nn.Dropout(dropout)
        self.feed_forward = FeedForward(width, dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        normed = self.norm(states)
        source = self.attention.project(normed)
        attended = self.attention(normed, F.scaled_dot_product_attention, *source, over_keys(mask))
        states = states + self.dropout(attended)
        return states + self.feed_forward(states)


class BothWays(nn.Module):
    """A bidirectional LSTM layer in which padding comes last in both directions."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(width, width // 2, batch_first=True)
        self.backward = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)[
            ..., None
        ]
        backward = self.backward(states.take_along_dim(mirrored, 1))[0].take_along_dim(mirrored, 1)
        return torch.cat([self.onward(states)[0], backward], dim=-1)
