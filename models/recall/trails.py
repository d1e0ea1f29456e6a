"""The tokens that lead up to each token of a reply, far beyond what the backbone reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from corpora.dialogue import Example
from models.vocabulary import Vocabulary

NOTHING = -1
BLOCKS = 32
"""The training data is cut into so many, and a reply's own block is hidden from it."""


class Trail(NamedTuple):
    tokens: np.ndarray  # [length], ending with the speaker's name
    block: int = NOTHING


NO_TRAIL = Trail(np.array([NOTHING]))


class Trails(NamedTuple):
    tokens: Tensor  # [steps, length], the newest last, with NOTHING before the oldest
    blocks: Tensor  # [steps]

    @classmethod
    def of(cls, trails: Sequence[Trail], device: torch.device) -> Trails:
        tokens = torch.from_numpy(np.stack([trail.tokens for trail in trails])).to(device).long()
        return cls(tokens, tokens.new_tensor([trail.block for trail in trails]))

    def along(self, replies: Tensor, real: Tensor) -> Trails:
        """From a row for each of [batch, length] replies to one for each of their real tokens."""
        both = torch.cat([self.tokens, replies[:, :-1]], dim=1)
        windows = both.unfold(1, self.tokens.shape[1], 1)
        return Trails(windows[real], self.blocks[:, None].expand_as(real)[real])

    def after(self, tokens: Tensor) -> Trails:
        return Trails(torch.cat([self.tokens[:, 1:], tokens], dim=1), self.blocks)


def trails_of(examples: Sequence[Example], vocabulary: Vocabulary, length: int) -> list[Trail]:
    rows = np.full((len(examples), length), NOTHING, np.int32)
    for row, prompt in zip(rows, vocabulary.prompts(examples, length, True), strict=True):
        row[length - len(prompt) :] = prompt
    return list(map(Trail, rows))
