"""Backbone + fusion: dialogue, speaker and trait -> reply."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from corpora.dialogue import Example
from corpora.errors import Pa3Error
from models.backbones.base import Backbone, DecoderState
from models.catalog import FUSIONS
from models.fusions.base import Fusion
from models.fusions.definitions import Definitions
from models.lexicon import Lexicon
from models.network import nameless
from models.padding import Padded
from models.recall.mixture import Recall
from models.recall.trails import NO_TRAIL, Trail, Trails, trails_of
from models.recipe import Recipe
from models.traits import LATENT


class Cues(NamedTuple):
    """What shapes the backbone's logits. Each has a row for each reply, or for each step."""

    speakers: Tensor  # As the lexicon numbers them.
    trails: Trails

    def joined(self, other: Cues) -> Cues:
        trails = Trails(*map(torch.cat, zip(self.trails, other.trails, strict=True)))
        return Cues(torch.cat([self.speakers, other.speakers]), trails)

    def of(self, rows: list[int]) -> Cues:
        order = self.speakers.new_tensor(rows)
        return Cues(self.speakers[order], Trails(*(part[order] for part in self.trails)))

    def along(self, replies: Padded) -> Cues:
        """-> a row for each real token"""
        speakers = self.speakers[:, None].expand_as(replies.mask)[replies.mask]
        return Cues(speakers, self.trails.along(*replies))

    def after(self, tokens: Tensor) -> Cues:
        return Cues(self.speakers, self.trails.after(tokens))


class Encoded(NamedTuple):
    """Prompts as the fusion receives them."""

    states: Tensor  # [batch, length, width]
    prompts: Padded
    cues: Cues


class ResponseModel(nn.Module):
    def __init__(self, backbone: Backbone, recipe: Recipe, definitions: Mapping[str, str]) -> None:
        super().__init__()
        self.backbone, self._recipe, settings = backbone, recipe, recipe.fusion
        self.lexicon = Lexicon(backbone.vocabulary) if recipe.backbone.lexicon else None
        self.recall = Recall(recipe.recall, backbone.vocabulary) if recipe.recall.tokens else None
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

    def trails(self, examples: Sequence[Example]) -> list[Trail]:
        if self.recall is None:
            return [NO_TRAIL] * len(examples)
        shown = examples if self._recipe.context.names else list(map(nameless, examples))
        return trails_of(shown, self.backbone.vocabulary, self._recipe.recall.tokens)

    def encode(self, prompts: Sequence[list[int]], trails: Sequence[Trail] = ()) -> Encoded:
        """The part of the encoder that does not depend on the trait."""
        backbone = self.backbone
        speakers = torch.zeros(len(prompts), dtype=torch.long, device=backbone.device)
        if self.lexicon is not None:
            names = [backbone.vocabulary.name_in(p, backbone.reads_speaker_last) for p in prompts]
            speakers = self.lexicon.rows(names)
        recalled = Trails.of(trails or [NO_TRAIL] * len(prompts), backbone.device)
        return Encoded(*self._read(prompts), Cues(speakers, recalled))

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
        targets, real = ended = self.targets(replies)
        states = backbone.decode(inputs, self.start(encoded, choice))[:, len(opening) - 1 :]
        # The output layer is the costliest, so it skips the padding.
        logits = self.leaning(backbone.logits(states[real]), encoded.cues.along(ended))
        nats = F.cross_entropy(logits, targets[real], reduction="none")
        return nats.new_zeros(real.shape).masked_scatter(real, nats).sum(1)

    def targets(self, replies: Sequence[list[int]]) -> Padded:
        return self.backbone.pad([[*reply, self.backbone.vocabulary.end] for reply in replies])

    def leaning(self, logits: Tensor, cues: Cues) -> Tensor:
        """The backbone's [steps, vocabulary] logits, as this speaker would have them just now."""
        if self.lexicon is not None:
            logits = self.lexicon(logits, cues.speakers)
        return logits if self.recall is None else self.recall(logits, cues.trails)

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
