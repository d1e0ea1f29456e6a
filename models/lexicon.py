"""Each speaker's favourite tokens. A short fit learns little from a name, so they are counted."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from corpora.dialogue import Turn
from models.vocabulary import MAX_SPEAKER_TOKENS, Vocabulary

_MAX_SPEAKERS = 32
_PRIOR_COUNT = 5  # So that a rare token says little.
_NO_TOKEN = -1


class Lexicon(nn.Module):
    names: Tensor  # [speakers, tokens of a name]
    shifts: Tensor  # [speakers + 1, vocabulary]; the last row, of zeros, is for anyone else

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.register_buffer("names", torch.full((_MAX_SPEAKERS, MAX_SPEAKER_TOKENS), _NO_TOKEN))
        self.register_buffer("shifts", torch.zeros(_MAX_SPEAKERS + 1, vocabulary.size))

    def count(self, turns: Sequence[Turn]) -> None:
        """A shift is the log of how often a speaker says a token, over how often anyone would."""
        talkative = Counter(turn.speaker for turn in turns).most_common(_MAX_SPEAKERS)
        rows = {name: row for row, (name, _) in enumerate(talkative)}
        said = [Counter[int]() for _ in self.shifts]
        for turn, ids in zip(turns, self.vocabulary.encode(t.text for t in turns), strict=True):
            said[rows.get(turn.speaker, -1)].update([*ids, self.vocabulary.end])
        counts = torch.zeros_like(self.shifts)
        for row, own in zip(counts, said, strict=True):
            row[list(own)] = counts.new_tensor(list(own.values()))
        expected = counts.sum(1, keepdim=True) * counts.sum(0) / counts.sum()
        self.shifts[:-1] = ((counts + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)).log()[:-1]
        self.names[: len(rows)] = self._table(self.vocabulary.names(rows))

    def rows(self, names: Sequence[list[int]]) -> Tensor:
        """-> [batch] each speaker's row of shifts"""
        same = (self._table(names)[:, None] == self.names).all(-1)
        return F.pad(same.int(), (0, 1), value=1).argmax(1)

    def forward(self, logits: Tensor, rows: Tensor) -> Tensor:
        """[steps, vocabulary or more] -> [steps, vocabulary]"""
        return logits[:, : self.vocabulary.size] + self.shifts[rows]

    def _table(self, names: Sequence[list[int]]) -> Tensor:
        filled = [name + [_NO_TOKEN] * (MAX_SPEAKER_TOKENS - len(name)) for name in names]
        return self.names.new_tensor(filled)
