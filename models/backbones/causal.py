"""Pretrained decoders such as GPT-2 (Radford et al. 2019), which continue the dialogue's text."""

from dataclasses import dataclass
from typing import Any

import torch
import transformers
from torch import Tensor

from models.backbones.base import Backbone
from models.network import Architecture
from models.padding import Padded
from models.pretrained import Pretrained
from models.survivors import Survivors
from models.vocabulary import Vocabulary

# The families whose logits are a plain product of the last state.
_FAMILIES = ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")


@dataclass
class _State:
    unread: Tensor
    """The embedded prompts, until the first step has read them."""
    mask: Tensor
    cache: Any = None

    def keep(self, rows: Survivors) -> None:
        self.unread, self.mask = rows.of(self.unread), rows.of(self.mask)
        rows.keep_in(self.cache)


class Causal(Pretrained, Backbone):
    """A fusion works on the prompt's embeddings, so no token of a reply can see a later one."""

    model_classes = {
        family: transformers.MODEL_FOR_CAUSAL_LM_MAPPING[transformers.CONFIG_MAPPING[family]]
        for family in _FAMILIES
    }
    dropout_setting = "resid_pdrop"
    unused_dropouts = ("attn_pdrop",)
    depth = 0
    reads_speaker_last = True

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture, stock)
        self.heads = self.stock.config.num_attention_heads
        self.reply_start = vocabulary.encode(["name:"])[0][-1:]

    def embed(self, ids: Tensor) -> Tensor:
        return self.stock.get_input_embeddings()(ids)

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        return states

    def start(self, memory: Tensor, prompts: Padded) -> _State:
        return _State(memory, prompts.mask)

    def decode(self, ids: Tensor, state: _State) -> Tensor:
        embedded = torch.cat([state.unread, self.embed(ids)], dim=1)
        state.mask = torch.cat([state.mask, state.mask.new_ones(ids.shape)], dim=1)
        # Positions skip the padding between a prompt and its reply.
        positions = state.mask.cumsum(1).clamp(max=self.stock.config.max_position_embeddings) - 1
        output = self.stock.base_model(
            inputs_embeds=embedded,
            attention_mask=state.mask,
            position_ids=positions[:, -embedded.shape[1] :],
            cache=state.cache,
            use_cache=not self.training,
        )
        state.unread, state.cache = state.unread[:, :0], output.cache
        return output.last_hidden_state[:, -ids.shape[1] :]

    def logits(self, states: Tensor) -> Tensor:
        return self.stock.get_output_embeddings()(states)
