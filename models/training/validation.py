"""Scoring a model on validation data while it trains."""

import math
from random import Random

import torch

from corpora.dialogue import Example
from corpora.errors import Pa3Error
from models import inference
from models.model import Model
from models.training.report import Sample, Validation
from models.training.workers import Workers

_SAMPLES = 6


def check_loss(nats_per_token: float, model: Model, step: int) -> None:
    """A loss that is not a number, or far above that of guessing, will not recover."""
    guessing = math.log(model.response.backbone.vocabulary.size)
    if not nats_per_token < 3 * guessing:
        raise Pa3Error(
            f"training diverged: the loss is {nats_per_token:.3g} at step {step}; lower optim.lr"
        )


class Validator:
    def __init__(self, model: Model, examples: list[Example], workers: Workers) -> None:
        self.model, self.workers = model, workers
        self.items = model.tokenise(workers.share(examples))
        self.shown = Random(0).sample(examples, min(_SAMPLES, len(examples)))

    def score(self, step: int, best: float) -> Validation:
        """Without mixed precision, so that the figure is the one `pa3 eval` gives."""
        own = inference.likelihood(self.model, self.items)
        sums = torch.tensor(
            [own.nats, own.tokens, own.bytes, *own.trait_counts], dtype=torch.double
        )
        nats, tokens, size, *counts = self.workers.sum(sums).tolist()
        check_loss(nats / tokens, self.model, step)
        whole = inference.Likelihood(nats, tokens, size, counts)
        bits, usage = whole.bits_per_byte, whole.trait_usage(self.model.card.traits.labels)
        return Validation(bits_per_byte=bits, best_bits_per_byte=min(bits, best), trait_usage=usage)

    def samples(self) -> list[Sample]:
        items, settings = self.model.tokenise(self.shown), self.model.card.recipe.decoding
        replies = inference.replies(self.model, items, settings.under("fast"), seed=0)
        return [
            Sample(
                context=[f"{turn.speaker}: {turn.text}" for turn in example.context],
                speaker=example.speaker,
                reply=reply,
                real_reply=example.reply,
            )
            for example, reply in zip(self.shown, replies, strict=True)
        ]
