"""Pretrained T5 (Raffel et al. 2020), with Flan-T5 and mT5."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import MT5ForConditionalGeneration, T5ForConditionalGeneration

from models.backbones.caches import Caches
from models.backbones.seq2seq import Seq2Seq
from models.layers import KeysValues, join_heads, over_keys, split_heads
from models.network import Architecture
from models.padding import Padded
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

    def start(self, memory: Tensor, prompts: Padded) -> Caches:
        crossing = (block.layer[1].EncDecAttention for block in self.stock.decoder.block)
        return Caches.of((_project(weights, memory) for weights in crossing), prompts.mask)

    def decode(self, tokens: Padded, state: Caches) -> Tensor:
        decoder, past = self.stock.decoder, state.reply
        positions = past.advance(tokens.mask)
        bias = _bias(decoder.block[0].layer[0].SelfAttention, positions, past.visible(positions))
        states = decoder.dropout(decoder.embed_tokens(tokens.ids))
        for index, block in enumerate(decoder.block):
            own, cross, feed_forward = block.layer
            weights, normed = own.SelfAttention, own.layer_norm(states)
            source = past.update(*_project(weights, normed), index)
            mixed = F.scaled_dot_product_attention(_ask(weights, normed), *source, bias, scale=1)
            states = states + own.dropout(weights.o(join_heads(mixed)))
            weights = cross.EncDecAttention
            mixed = state.dialogue.attend(index, _ask(weights, cross.layer_norm(states)), scale=1)
            states = feed_forward(states + cross.dropout(weights.o(join_heads(mixed))))
        return decoder.dropout(decoder.final_layer_norm(states))

    def logits(self, states: Tensor) -> Tensor:
        return self.stock.lm_head(states * self.scale)


def _ask(weights: Any, states: Tensor) -> Tensor:
    return split_heads(weights.q(states), weights.n_heads)


def _project(weights: Any, states: Tensor) -> KeysValues:
    return KeysValues(*(split_heads(x(states), weights.n_heads) for x in (weights.k, weights.v)))


def _bias(weights: Any, positions: Tensor, visible: Tensor) -> Tensor:
    """-> [rows, heads, length, keys]. The stock method takes all rows to be equally far along."""
    keys = visible.shape[-1]
    by_distance = weights.compute_bias(keys, 1)[0, :, :, 0]
    distances = positions[..., None] - torch.arange(keys, device=positions.device)
    return by_distance[:, distances].transpose(0, 1).masked_fill(~visible, -torch.inf)
