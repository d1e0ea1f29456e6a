"""Pretrained mBART (Liu et al. 2020): BART with language codes, and each norm before its block."""

from collections.abc import Callable
from typing import Any

from torch import Tensor
from transformers import MBartForConditionalGeneration

from models.backbones.bart import Bart
from models.backbones.caches import Caches
from models.network import Architecture
from models.padding import Padded
from models.vocabulary import Vocabulary

_LANGUAGE = "en_XX"  # The nearest code for Hinglish in Latin letters.


class Mbart(Bart):
    model_classes = {"mbart": MBartForConditionalGeneration}

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture, stock)
        language = vocabulary.special.get(_LANGUAGE, vocabulary.start)
        # mBART-50 reads an end token before the language code; the first mBART does not.
        ends_first = self.stock.config.decoder_start_token_id == vocabulary.end
        self.reply_start = [vocabulary.end, language] if ends_first else [language]

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        states = super().encode(states, mask, layers)
        return self.stock.model.encoder.layer_norm(states) if self.depth - 1 in layers else states

    def decode(self, tokens: Padded, state: Caches) -> Tensor:
        return self.stock.model.decoder.layer_norm(super().decode(tokens, state))

    def _block(self, states: Tensor, norm: Any, work: Callable[[Tensor], Tensor]) -> Tensor:
        return states + self._drop(work(norm(states)))
