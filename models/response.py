"""Backbone + fusion: dialogue, speaker and trait -> reply."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from corpora.errors import Pa3Error
from models.backbones.base import Backbone, DecoderState
from models.catalog import FUSIONS
from models.fusions.base import Fusion
from models.fusions.definitions import Definitions
from models.lexicon import Lexicon
from models.padding import Padded
from models.recipe import Recipe
from models.traits import LATENT


class Encoded(NamedTuple):
    """Prompts as the fusion receives them."""

    states: Tensor  # [batch, length, width]
    prompts: Padded
    speakers: Tensor  # [batch], as the lexicon numbers them


class ResponseModel(nn.Module):
    def __init__(self, backbone: Backbone, recipe: Recipe, definitions: Mapping[str, str]) -> None:
        super().__init__()
        self.backbone, settings = backbone, recipe.fusion
        self.lexicon = Lexicon(backbone.vocabulary) if recipe.backbone.lexicon else None
        self.fusion: Fusion | None = None
        self._layer = backbone.depth if settings.layer is None else settings.layer
        if self._layer > backbone.depth:
            raise Pa3Error(f"fusion.layer is {self._layer}, but there are {backbone.depth} layers")
        texts = list(definitions.values())
        if definitions:
            kind = FUSIONS.resolve(settings.kind)
            self.fusion = kind(settings, backbone.width, backbone.heads)
            if not kind.reads_definitions:
                texts = [label.removeprefix(LATENT) for label in definitions]
        vocabulary = backbone.vocabulary
        self._definition_ids = [
            [vocabulary.start, *ids, vocabulary.end] for ids in vocabulary.encode(texts)
        ]
        self._definitions: Definitions | None = None

    def train(self, mode: bool = True) -> Self:
        self.forget_definitions()
        return super().train(mode)

    def forget_definitions(self) -> None:
        """They are encoded once, and again after this, when the weights have moved."""
        self._definitions = None

    def encode(self, prompts: Sequence[list[int]]) -> Encoded:
        """The part of the encoder that does not depend on the trait."""
        backbone = self.backbone
        speakers = torch.zeros(len(prompts), dtype=torch.long, device=backbone.device)
        if self.lexicon is not None:
            names = [backbone.vocabulary.name_in(p, backbone.reads_speaker_last) for p in prompts]
            speakers = self.lexicon.rows(names)
        return Encoded(*self._read(prompts), speakers)

    def start(self, encoded: Encoded, choice: Tensor | None) -> DecoderState:
        """Fuse the one-hot [batch, labels] choice of trait, and finish encoding."""
        states, prompts, _ = encoded
        if self.fusion is not None:
            states = self.fusion(states, prompts.mask, self._encoded_definitions(), choice)
        rest = range(self._layer, self.backbone.depth)
        return self.backbone.start(self.backbone.encode(states, prompts.mask, rest), prompts)

    def forward(
        self, encoded: Encoded, choice: Tensor | None, replies: Sequence[list[int]]
    ) -> Tensor:
        """-> [batch] the cost of each reply in nats, with its end."""
        backbone, opening = self.backbone, self.backbone.reply_start
        inputs = backbone.pad([opening + reply for reply in replies])
        targets, real = backbone.pad([[*reply, backbone.vocabulary.end] for reply in replies])
        states = backbone.decode(inputs, self.start(encoded, choice))[:, len(opening) - 1 :]
        # The output layer is the costliest, so it skips the padding.
        speakers = encoded.speakers[:, None].expand_as(real)[real]
        logits = self.leaning(backbone.logits(states[real]), speakers)
        nats = F.cross_entropy(logits, targets[real], reduction="none")
        return nats.new_zeros(real.shape).masked_scatter(real, nats).sum(1)

    def leaning(self, logits: Tensor, speakers: Tensor) -> Tensor:
        """The backbone's [steps, vocabulary] logits, as each step's speaker would have them."""
        return logits if self.lexicon is None else self.lexicon(logits, speakers)

    def choice(self, labels: Sequence[int | None]) -> Tensor | None:
        """-> [batch, labels] one-hot"""
        if self.fusion is None:
            return None
        chosen = torch.tensor(labels, device=self.backbone.device)
        return F.one_hot(chosen, len(self._definition_ids)).float()

    def _read(self, texts: Sequence[list[int]]) -> tuple[Tensor, Padded]:
        padded = self.backbone.pad(texts)
        embedded = self.backbone.embed(padded.ids)
        return self.backbone.encode(embedded, padded.mask, range(self._layer)), padded

    def _encoded_definitions(self) -> Definitions:
        """Without dropout, whose noise would drown their differences."""
        if self._definitions is None:
            self.backbone.eval()
            with torch.no_grad():
                states, padded = self._read(self._definition_ids)
                self._definitions = Definitions.centred(states, padded.mask)
            self.backbone.train(self.training)
        return self._definitions
