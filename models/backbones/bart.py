"""Pretrained BART (Lewis et al. 2020)."""

from typing import Any

from torch import Tensor
from torch.nn import functional as F
from transformers import BartForConditionalGeneration

from models.backbones.seq2seq import Seq2Seq
from models.layers import over_keys
from models.network import Architecture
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

    def embed(self, ids: Tensor) -> Tensor:
        encoder = self.stock.model.encoder
        states = encoder.embed_tokens(ids) + encoder.embed_positions(ids)
        return F.dropout(encoder.layernorm_embedding(states), encoder.dropout, self.training)

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        for index in layers:
            states = self.stock.model.encoder.layers[index](states, over_keys(mask))
        return states

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.stock.lm_head.weight, self.stock.final_logits_bias[0])
