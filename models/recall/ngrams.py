"""Hints from the training text: what followed the same one to four tokens there."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from models.recall.hints import Hints
from models.recall.trails import BLOCKS, NOTHING, Trails

KINDS = 4
_MULTIPLIER = 0x2545F4914F6CDD1D
_STORED = ("contexts", "tokens", "counts")


class Ngrams(nn.Module):
    contexts: Tensor  # [n-grams] sorted hashes of the tokens before
    tokens: Tensor
    counts: Tensor
    own_keys: Tensor  # n-gram * BLOCKS + block, sorted; for training alone
    own_counts: Tensor

    def __init__(self) -> None:
        super().__init__()
        for name in (*_STORED, "own_keys", "own_counts"):
            self.register_buffer(name, torch.tensor([NOTHING]), persistent=name in _STORED)
        self.register_load_state_dict_pre_hook(_take_sizes)

    def count(self, batches: Iterable[tuple[Trails, Tensor]], vocabulary_size: int) -> None:
        """Each batch has trails, and the token that followed each."""
        found = [(_hashes(trails), tokens, trails.blocks) for trails, tokens in batches]
        hashes, tokens, blocks = map(torch.cat, zip(*found, strict=True))
        contexts, numbers = hashes.unique(return_inverse=True)
        keys = numbers * vocabulary_size + tokens[:, None]
        keys, ngrams, counts = keys.unique(return_inverse=True, return_counts=True)
        self.contexts = contexts[keys // vocabulary_size]
        self.tokens, self.counts = keys % vocabulary_size, counts
        own = ngrams * BLOCKS + blocks[:, None]
        self.own_keys, self.own_counts = own.unique(return_counts=True)

    def hints(self, trails: Trails) -> Hints:
        hashes = _hashes(trails).flatten()
        starts = torch.searchsorted(self.contexts, hashes)
        sizes = torch.searchsorted(self.contexts, hashes, right=True) - starts
        asker = torch.repeat_interleave(sizes)
        ngrams = (starts - sizes.cumsum(0) + sizes)[asker] + torch.arange(len(asker)).to(asker)
        counts = self.counts[ngrams]
        if self.training:  # Otherwise every reply would find itself, and be trusted too far.
            keys = ngrams * BLOCKS + trails.blocks[asker // KINDS]
            at = torch.searchsorted(self.own_keys, keys).clamp(max=len(self.own_keys) - 1)
            counts = counts - self.own_counts[at] * (self.own_keys[at] == keys)
            asker, ngrams, counts = (part[counts > 0] for part in (asker, ngrams, counts))
        return Hints(asker // KINDS, asker % KINDS, self.tokens[ngrams], torch.log(counts - 0.5))


def _hashes(trails: Trails) -> Tensor:
    """-> [steps, KINDS] of the last token, of the last two, and so on. It wraps around."""
    hashes = [torch.ones_like(trails.blocks)]
    for back in range(1, KINDS + 1):
        hashes.append(hashes[-1] * _MULTIPLIER + trails.tokens[:, -back])
    return torch.stack(hashes[1:], dim=1)


def _take_sizes(module: nn.Module, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    for name in _STORED:
        setattr(module, name, getattr(module, name).new_empty(state[prefix + name].shape))
