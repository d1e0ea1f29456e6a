"""A response model together with the personality model that picks its trait."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple, Self

import torch
from torch import nn

from corpora.dialogue import Corpus, Example
from corpora.errors import Pa3Error
from models.card import Card
from models.catalog import BACKBONES, ENCODERS
from models.personality.model import PersonalityModel
from models.recall.trails import BLOCKS, Trail, Trails
from models.recipe import Recipe
from models.response import ResponseModel
from models.traits import Traits
from models.turn_taking import fit_next_speaker

MAX_REPLY_BYTES = 1000
"""Longer replies are cut. The limit is in bytes so that all tokenisers score the same text."""
_WITNESSES = 64


class Tokenised(NamedTuple):
    speaker: str
    prompt: list[int]
    personality_prompt: list[int]
    reply: list[int]
    reply_bytes: int
    label: int | None
    """The trait, unless the personality model is yet to choose it."""
    trail: Trail

    @property
    def lengths(self) -> tuple[int, int]:
        return len(self.reply), len(self.prompt)


class Model(nn.Module):
    def __init__(
        self, card: Card, response: ResponseModel, personality: PersonalityModel | None
    ) -> None:
        super().__init__()
        self.card = card
        self.response = response
        self.personality = personality

    @classmethod
    def create(cls, recipe: Recipe, corpus: Corpus) -> Self:
        """The untrained model. For one seed, the backbone starts the same under every fusion."""
        torch.manual_seed(recipe.seed)
        texts = [f"{turn.speaker}: {turn.text}" for turn in corpus.turns("train")]
        traits = Traits.of(recipe, corpus)
        definitions = traits.definitions.values() if recipe.backbone.checkpoint else ()
        kind = BACKBONES.resolve(recipe.backbone.kind)
        backbone = kind.create(recipe.backbone, [*texts, *definitions])
        response = ResponseModel(backbone, recipe, traits.definitions)
        architectures = {"response": backbone.architecture}
        personality = None
        if recipe.learns_trait:
            encoder = ENCODERS.resolve(recipe.personality.kind).create(recipe.personality, texts)
            personality = PersonalityModel(encoder, len(traits.labels))
            architectures["personality"] = encoder.architecture
        card = Card(
            recipe=recipe,
            data_fingerprint=corpus.fingerprint(),
            trained_until=corpus.trained_until,
            witnesses=_witnesses(corpus),
            traits=traits,
            next_speaker=fit_next_speaker(corpus),
            architectures=architectures,
        )
        return cls(card, response, personality)

    def continued(self, recipe: Recipe, corpus: Corpus) -> Self:
        """This model, as the start of a fit on newer data."""
        held_out = {d.digest() for split in ("validation", "test") for d in corpus.splits[split]}
        if len(held_out.intersection(self.card.witnesses)) > 1:
            raise Pa3Error(
                f"`start` was trained on dialogues that {corpus.name} now holds out, which would "
                "flatter its scores; give it the new rows alone, or train afresh"
            )
        times = (self.card.trained_until, corpus.trained_until)
        changes = {
            "recipe": recipe,
            "witnesses": sorted({*self.card.witnesses, *_witnesses(corpus)}),
            "data_fingerprint": corpus.fingerprint(),
            "trained_until": max(filter(None, times), default=None),
            "next_speaker": fit_next_speaker(corpus, self.card.next_speaker),
        }
        self.card = self.card.model_copy(update=changes)
        return self

    def tokenise(self, examples: Sequence[Example]) -> list[Tokenised]:
        backbone, context = self.response.backbone, self.card.recipe.context
        prompts = personality_prompts = backbone.prompts(examples, context)
        if self.personality is not None:
            personality_prompts = self.personality.encoder.prompts(examples, context)
        texts = [e.reply.encode()[:MAX_REPLY_BYTES].decode(errors="ignore") for e in examples]
        speakers = [example.speaker for example in examples]
        sizes = [len(text.encode()) for text in texts]
        replies = backbone.vocabulary.encode(texts)
        labels = [self.card.traits.given(self.card.recipe, example) for example in examples]
        columns = (
            speakers,
            prompts,
            personality_prompts,
            replies,
            sizes,
            labels,
            self.response.trails(examples),
        )
        return list(map(Tokenised, *columns, strict=True))

    def recalling(self, items: Sequence[Tokenised]) -> list[Tokenised]:
        """Count the training items, unless an earlier fit did. -> each with its block"""
        if (recall := self.response.recall) is None or self.card.recipe.start:
            return list(items)
        items = [
            item._replace(trail=Trail(item.trail.tokens, row * BLOCKS // len(items)))
            for row, item in enumerate(items)
        ]

        def steps(batch: Sequence[Tokenised]) -> tuple[Trails, torch.Tensor]:
            ids, real = self.response.targets([item.reply for item in batch])
            return Trails.of([item.trail for item in batch], ids.device).along(ids, real), ids[real]

        recall.count(map(steps, batched(items, 256, strict=False)))
        return items


def _witnesses(corpus: Corpus) -> list[str]:
    """Messages with times need none: a later fit reads only newer ones."""
    if corpus.trained_until is not None:
        return []
    return sorted({d.digest() for d in corpus.splits["train"] if len(d.turns) > 1})[:_WITNESSES]
