"""The traits' definitions, as the backbone's encoder reads them."""

from typing import NamedTuple, Self

import torch
from torch import Tensor

from models.padding import masked_mean


class Definitions(NamedTuple):
    tokens: Tensor  # [labels, length, width]
    mask: Tensor  # [labels, length]
    means: Tensor  # [labels, width]

    @classmethod
    def centred(cls, states: Tensor, mask: Tensor) -> Self:
        """Definitions share most of their words. Keep what tells them apart, at unit scale."""
        means = masked_mean(states, mask)
        centre = means.mean(0)
        tokens, means = states - centre, means - centre
        return cls(tokens / _scale(tokens[mask]), mask, means / _scale(means))

    def mean(self, choice: Tensor) -> Tensor:
        """The chosen definition as one row for all tokens: [batch, labels] -> [batch, 1, width]"""
        return (choice @ self.means)[:, None]

    def attend(self, queries: Tensor, choice: Tensor) -> Tensor:
        """A row for each dialogue token, from attending to the chosen definition's tokens."""
        scores = torch.einsum("bnw,ltw->bnlt", queries, self.tokens) / queries.shape[-1] ** 0.5
        weights = scores.masked_fill(~self.mask, -torch.inf).softmax(-1)
        return torch.einsum("bnlt,ltw->bnw", weights * choice[:, None, :, None], self.tokens)


def _scale(vectors: Tensor) -> Tensor:
    return vectors.square().mean().sqrt() + 1e-6
