"""A response model together with the personality model that picks its trait."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from corpora.dialogue import Corpus, Example
from models.card import Card
from models.catalog import BACKBONES, ENCODERS
from models.personality.model import PersonalityModel
from models.recipe import Recipe
from models.response import ResponseModel
from models.traits import name_labels

MAX_REPLY_BYTES = 1000
"""Longer replies are cut. The limit is in bytes so that all tokenisers score the same text."""


class Tokenised(NamedTuple):
    speaker: str
    prompt: list[int]
    personality_prompt: list[int]
    reply: list[int]
    reply_bytes: int


class Model(nn.Module):
    def __init__(
        self, card: Card, response: ResponseModel, personality: PersonalityModel | None
    ) -> None:
        super().__init__()
        self.card = card
        self.response = response
        self.personality = personality

    @classmethod
    def create(cls, recipe: Recipe, corpus: Corpus, anchors: Mapping[str, str]) -> Self:
        """The untrained model. For one seed, the backbone starts the same under every fusion."""
        torch.manual_seed(recipe.seed)
        texts = [f"{turn.speaker}: {turn.text}" for turn in corpus.turns("train")]
        traits = name_labels(anchors) if recipe.uses_trait else {}
        backbone = BACKBONES.resolve(recipe.backbone.kind).create(recipe.backbone, texts)
        response = ResponseModel(backbone, recipe.fusion, list(traits.values()))
        architectures = {"response": backbone.architecture}
        personality = None
        if traits:
            encoder = ENCODERS.resolve(recipe.personality.kind).create(recipe.personality, texts)
            personality = PersonalityModel(encoder, len(traits))
            architectures["personality"] = encoder.architecture
        card = Card(
            recipe=recipe,
            data_fingerprint=corpus.fingerprint(),
            speakers=corpus.speakers(),
            traits=traits,
            architectures=architectures,
        )
        return cls(card, response, personality)

    def tokenise(self, examples: Sequence[Example]) -> list[Tokenised]:
        vocabulary, limit = self.response.backbone.vocabulary, self.card.recipe.context.tokens
        prompts = personality_prompts = vocabulary.prompts(examples, limit)
        if self.personality is not None:
            personality_prompts = self.personality.encoder.vocabulary.prompts(examples, limit)
        texts = [e.reply.encode()[:MAX_REPLY_BYTES].decode(errors="ignore") for e in examples]
        speakers = [example.speaker for example in examples]
        sizes = [len(text.encode()) for text in texts]
        replies = vocabulary.encode(texts)
        return list(map(Tokenised, speakers, prompts, personality_prompts, replies, sizes))

    def likeliest_traits(self, batch: Sequence[Tokenised]) -> Tensor | None:
        """-> [batch, labels] one-hot: the traits that serving would choose."""
        if self.personality is None:
            return None
        best = self.personality([item.personality_prompt for item in batch]).argmax(-1)
        return F.one_hot(best, len(self.card.traits)).float()
