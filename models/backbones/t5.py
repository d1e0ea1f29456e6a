"""Pretrained T5 (Raffel et al. 2020), with Flan-T5 and mT5."""

import math
from typing import Any

from torch import Tensor
from transformers import MT5ForConditionalGeneration, T5ForConditionalGeneration

from models.backbones.seq2seq import Seq2Seq
from models.layers import over_keys
from models.network import Architecture
from models.vocabulary import Vocabulary


class T5(Seq2Seq):
    model_classes = {"t5": T5ForConditionalGeneration, "mt5": MT5ForConditionalGeneration}
    dropout_setting = "dropout_rate"

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture, stock)
        config = self.stock.config
        self.depth, self.heads = config.num_layers, math.gcd(config.num_heads, self.width)
        self.reply_start = [vocabulary.pad]
        self.scale = self.width**-0.5 if getattr(config, "scale_decoder_outputs", False) else 1

    def embed(self, ids: Tensor) -> Tensor:
        return self.stock.encoder.dropout(self.stock.encoder.embed_tokens(ids))

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        encoder, length = self.stock.encoder, states.shape[1]
        positions = encoder.block[0].layer[0].SelfAttention.compute_bias(length, length)
        for index in layers:
            states = encoder.block[index](states, over_keys(mask), positions)[0]
        if self.depth - 1 in layers:
            states = encoder.dropout(encoder.final_layer_norm(states))
        return states

    def logits(self, states: Tensor) -> Tensor:
        return self.stock.lm_head(states * self.scale)
