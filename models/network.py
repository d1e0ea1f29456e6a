"""What backbones and personality encoders have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

import torch
from torch import nn

from corpora.dialogue import Example, Turn
from corpora.errors import Pa3Error
from models import recipe
from models.padding import Ids, Padded, pad
from models.vocabulary import Vocabulary

Architecture = dict[str, Any]
NOBODY = "Someone"


class Network(nn.Module, ABC):
    """A network that its vocabulary and JSON architecture rebuild, with no download."""

    width: int
    reads_speaker_last: ClassVar[bool] = False

    def __init__(self, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.architecture = architecture

    @classmethod
    @abstractmethod
    def create(cls, settings: recipe.Network, texts: Iterable[str]) -> Self:
        """Build the network as training finds it. `texts` are the training lines."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def prompts(self, examples: Sequence[Example], context: recipe.Context) -> list[list[int]]:
        shown = examples if context.names else list(map(nameless, examples))
        return self.vocabulary.prompts(shown, context.tokens, self.reads_speaker_last)

    def pad(self, sequences: Sequence[Ids]) -> Padded:
        return pad(sequences, self.vocabulary.pad, self.device)


class FromScratch(Network):
    """Starts from random weights and a vocabulary learned from the corpus."""

    @classmethod
    def create(cls, settings: recipe.Network, texts: Iterable[str]) -> Self:
        if settings.pretrained:
            raise Pa3Error(f"{cls.__name__} is trained from scratch; leave `pretrained` unset")
        architecture = settings.model_dump(include={"width", "layers", "heads", "dropout"})
        return cls(Vocabulary.learn(texts, settings.vocabulary), architecture)


def nameless(example: Example) -> Example:
    context = tuple(Turn(NOBODY, turn.text) for turn in example.context)
    return example._replace(context=context, speaker=NOBODY)
