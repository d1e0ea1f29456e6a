"""Sequences of different lengths as one tensor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

Ids = Sequence[int] | np.ndarray


class Padded(NamedTuple):
    ids: Tensor  # [batch, length]
    mask: Tensor  # [batch, length], true at real tokens


def pad(sequences: Sequence[Ids], filler: int, device: torch.device) -> Padded:
    lengths = np.array([len(sequence) for sequence in sequences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, filler, dtype=np.int64)
    ids[mask] = np.concatenate(sequences)
    return Padded(torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device))


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """[batch, length, width] -> [batch, width], over real tokens."""
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def summary(states: Tensor, mask: Tensor) -> Tensor:
    """-> [batch, 2 * width]: the second token, which begins the speaker's name, and the mean"""
    return torch.cat([states[:, 1], masked_mean(states, mask)], dim=-1)
