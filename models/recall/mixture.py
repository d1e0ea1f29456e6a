"""A mixture of the backbone's distribution with one for each kind of hint.

At each token, a small network weighs them by how much evidence each has.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from models import recipe
from models.recall import dialogue, ngrams
from models.recall.hints import Hints
from models.recall.trails import Trails
from models.vocabulary import Vocabulary

_GATE_WIDTH = 32
_DOUBT = 2  # So that the backbone has most of the weight at first.
_MAX_SCORE = 40  # Beyond it, sums could overflow.
_FLOOR = 1e-30


class Recall(nn.Module):
    frequencies: Tensor  # [vocabulary] the log of each token's count in training

    def __init__(self, settings: recipe.Recall, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._colon = vocabulary.colon
        self.ngrams = ngrams.Ngrams() if settings.ngrams else None
        self.kinds = dialogue.KINDS + ngrams.KINDS * settings.ngrams
        # What a hint's score owes to its strength, the backbone and its token's frequency.
        own, counted = [[1.0, 0.5, -0.5]] * dialogue.KINDS, [[1.0, 0.3, -0.2]] * ngrams.KINDS
        self.scoring = nn.Parameter(torch.tensor((own + counted)[: self.kinds]))
        self.register_buffer("frequencies", torch.zeros(vocabulary.size))
        self.gate = nn.Sequential(
            nn.Linear(4 * self.kinds + 1, _GATE_WIDTH),
            nn.GELU(),
            nn.Linear(_GATE_WIDTH, self.kinds),
        )

    def count(self, batches: Iterable[tuple[Trails, Tensor]]) -> None:
        """Each batch has trails of the training text, and the token that followed each."""
        short = [(t._replace(tokens=t.tokens[:, -ngrams.KINDS :].clone()), x) for t, x in batches]
        size = len(self.frequencies)
        self.frequencies = torch.cat([x for _, x in short]).bincount(minlength=size).log1p()
        if self.ngrams is not None:
            self.ngrams.count(short, size)

    def forward(self, logits: Tensor, trails: Trails) -> Tensor:
        """[steps, vocabulary] -> log-probabilities"""
        with torch.autocast(logits.device.type, enabled=False):
            return self._mix(logits.float().softmax(-1), self._hints(trails))

    def _hints(self, trails: Trails) -> Hints:
        heard = dialogue.hints(trails, self._colon)
        if self.ngrams is None:
            return heard
        known = self.ngrams.hints(trails)
        known = known._replace(kinds=known.kinds + dialogue.KINDS)
        return Hints(*map(torch.cat, zip(heard, known, strict=True)))

    def _mix(self, own: Tensor, hints: Hints) -> Tensor:
        """The hints of one kind at one step are a group, and share out that kind's weight."""
        groups = hints.steps * self.kinds + hints.kinds
        cells = hints.steps * own.shape[1] + hints.tokens

        def sums(values: Tensor) -> Tensor:
            return values.new_zeros(len(own) * self.kinds).index_add(0, groups, values)

        believed = (own.detach().flatten()[cells] + 1e-9).log()
        facts = torch.stack([hints.strengths, believed, self.frequencies[hints.tokens]], 1)
        scores = (facts * self.scoring.index_select(0, hints.kinds)).sum(1)
        scores = scores.clamp(-_MAX_SCORE, _MAX_SCORE).exp()
        shares = scores / sums(scores).index_select(0, groups)

        sizes = sums(torch.ones_like(believed))
        evidence = (
            sizes.log1p(),
            sums(hints.strengths.exp()).log1p(),
            sums(shares.detach() ** 2),  # How far they agree with each other,
            sums(shares.detach() * believed) / 4,  # and with the backbone, at a like scale.
        )
        confidence = own.detach().amax(1, keepdim=True)
        trust = self.gate(torch.cat([torch.stack(evidence, 1).view(len(own), -1), confidence], 1))
        trust = (trust - _DOUBT).masked_fill(sizes.view_as(trust) == 0, -torch.inf)
        weights = F.pad(trust, (1, 0)).softmax(1)  # The backbone's comes first.

        recalled = shares * weights[:, 1:].flatten().index_select(0, groups)
        mixed = (own * weights[:, :1]).flatten().index_add(0, cells, recalled)
        return (mixed.view_as(own) + _FLOOR).log()
