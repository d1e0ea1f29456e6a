"""Pretrained BART (Lewis et al. 2020)."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor
from torch.nn import functional as F
from transformers import BartForConditionalGeneration

from models.backbones.base import Backbone
from models.layers import over_keys
from models.network import Architecture
from models.pretrained import Pretrained
from models.vocabulary import Vocabulary


@dataclass
class _State:
    memory: Tensor
    mask: Tensor
    cache: Any = None

    def select(self, rows: Tensor) -> None:
        self.memory, self.mask = self.memory[rows], self.mask[rows]
        self.cache.batch_select_indices(rows)


class Bart(Pretrained, Backbone):
    default_model = "facebook/bart-base"
    model_class = BartForConditionalGeneration
    dropout_setting = "dropout"
    unused_dropouts = ("attention_dropout", "activation_dropout")

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture, stock)
        config = self.stock.config
        self.depth, self.heads = config.encoder_layers, config.encoder_attention_heads
        self.reply_start = [config.decoder_start_token_id, vocabulary.start]

    def embed(self, ids: Tensor) -> Tensor:
        encoder = self.stock.model.encoder
        states = encoder.embed_tokens(ids) + encoder.embed_positions(ids)
        return F.dropout(encoder.layernorm_embedding(states), encoder.dropout, self.training)

    def encode(self, states: Tensor, mask: Tensor, layers: slice) -> Tensor:
        for layer in self.stock.model.encoder.layers[layers]:
            states = layer(states, over_keys(mask))
        return states

    def start(self, memory: Tensor, mask: Tensor) -> _State:
        return _State(memory, mask)

    def decode(self, ids: Tensor, state: _State) -> Tensor:
        output = self.stock.model.decoder(
            input_ids=ids,
            encoder_hidden_states=state.memory,
            encoder_attention_mask=state.mask,
            cache=state.cache,
            use_cache=not self.training,
        )
        state.cache = output.cache
        return output.last_hidden_state

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.stock.lm_head.weight, self.stock.final_logits_bias[0])
