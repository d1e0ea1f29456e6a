"""Pretrained BART (Lewis et al. 2020). It runs the stock layers' weights on real tokens alone."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import BartForConditionalGeneration

from models.backbones.caches import Caches
from models.backbones.seq2seq import Seq2Seq
from models.layers import KeysValues, over_keys
from models.network import Architecture
from models.packing import Packing
from models.padding import Padded
from models.vocabulary import Vocabulary


class Bart(Seq2Seq):
    model_classes = {"bart": BartForConditionalGeneration}
    dropout_setting = "dropout"
    unused_dropouts = ("attention_dropout", "activation_dropout", "decoder_layerdrop")

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture, stock)
        config = self.stock.config
        self.depth, self.heads = config.encoder_layers, config.encoder_attention_heads
        self.reply_start = [config.decoder_start_token_id, vocabulary.start]
        self._dropout = config.dropout

    def embed(self, ids: Tensor) -> Tensor:
        positions = torch.arange(ids.shape[1], device=ids.device)
        return self._embed(self.stock.model.encoder, ids, positions)

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        packing = Packing(mask)
        attend = partial(F.scaled_dot_product_attention, attn_mask=over_keys(mask))
        states = packing.pack(states)
        for layer in self.stock.model.encoder.layers[layers.start : layers.stop]:
            own = partial(_self_attention, layer.self_attn, packing, attend)
            states = self._block(states, layer.self_attn_layer_norm, own)
            states = self._block(states, layer.final_layer_norm, partial(_feed_forward, layer))
        return packing.spread(states)

    def start(self, memory: Tensor, prompts: Padded) -> Caches:
        packing = Packing(prompts.mask)
        memory, layers = packing.pack(memory), self.stock.model.decoder.layers
        return Caches.of((_project(x.encoder_attn, packing, memory) for x in layers), prompts.mask)

    def decode(self, tokens: Padded, state: Caches) -> Tensor:
        decoder, packing = self.stock.model.decoder, Packing(tokens.mask)
        states = packing.pack(self._embed(decoder, tokens.ids, state.reply.advance(tokens.mask)))
        for index, layer in enumerate(decoder.layers):
            own = partial(
                _self_attention, layer.self_attn, packing, partial(state.reply.attend, index)
            )
            recall = partial(state.dialogue.attend, index)
            cross = partial(_cross_attention, layer.encoder_attn, packing, recall)
            states = self._block(states, layer.self_attn_layer_norm, own)
            states = self._block(states, layer.encoder_attn_layer_norm, cross)
            states = self._block(states, layer.final_layer_norm, partial(_feed_forward, layer))
        return packing.spread(states)

    def logits(self, states: Tensor) -> Tensor:
        return self.stock.lm_head(states).add_(self.stock.final_logits_bias[0])

    def join_projections(self) -> None:
        """For inference: one product in place of three. It can no longer be saved."""
        for layer in (*self.stock.model.encoder.layers, *self.stock.model.decoder.layers):
            weights = layer.self_attn
            parts = weights.q_proj, weights.k_proj, weights.v_proj
            weights.joined = nn.Linear(self.width, 3 * self.width, device="meta")
            weights.joined.weight = nn.Parameter(torch.cat([part.weight for part in parts]))
            weights.joined.bias = nn.Parameter(torch.cat([part.bias for part in parts]))
            del weights.q_proj, weights.k_proj, weights.v_proj

    def _embed(self, half: Any, ids: Tensor, positions: Tensor) -> Tensor:
        places = half.embed_positions
        states = half.embed_tokens(ids) + F.embedding(positions + places.offset, places.weight)
        return self._drop(half.layernorm_embedding(states))

    def _block(self, states: Tensor, norm: Any, work: Callable[[Tensor], Tensor]) -> Tensor:
        summed = states + self._drop(work(states))
        return torch.layer_norm(summed, norm.normalized_shape, norm.weight, norm.bias, norm.eps)

    def _drop(self, states: Tensor) -> Tensor:
        return F.dropout(states, self._dropout) if self.training else states


def _self_attention(weights: Any, packing: Packing, attend: Any, states: Tensor) -> Tensor:
    if hasattr(weights, "joined"):
        parts = packing.to_heads(weights.joined(states), 3 * weights.num_heads).chunk(3, dim=1)
    else:
        queries = packing.to_heads(weights.q_proj(states), weights.num_heads)
        parts = (queries, *_project(weights, packing, states))
    return weights.out_proj(packing.from_heads(attend(*parts)))


def _cross_attention(weights: Any, packing: Packing, attend: Any, states: Tensor) -> Tensor:
    queries = packing.to_heads(weights.q_proj(states), weights.num_heads)
    return weights.out_proj(packing.from_heads(attend(queries)))


def _project(weights: Any, packing: Packing, states: Tensor) -> KeysValues:
    keys, values, heads = weights.k_proj(states), weights.v_proj(states), weights.num_heads
    return KeysValues(packing.to_heads(keys, heads), packing.to_heads(values, heads))


def _feed_forward(layer: Any, states: Tensor) -> Tensor:
    return layer.fc2(layer.activation_fn(layer.fc1(states)))
