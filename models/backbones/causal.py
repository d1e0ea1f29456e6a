"""Pretrained decoders such as GPT-2 (Radford et al. 2019), which continue the dialogue's text."""

from typing import Any

import torch
import transformers
from torch import Tensor

from models.backbones.base import Backbone
from models.backbones.caches import Past
from models.network import Architecture
from models.padding import Padded
from models.pretrained import Pretrained
from models.vocabulary import Vocabulary

# The families whose logits are a plain product of the last state.
_FAMILIES = ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")


class _State(Past):
    def __init__(self, embedded: Tensor, real: Tensor) -> None:
        super().__init__(real.device)
        self.unread: tuple[Tensor, Tensor] | None = embedded, real
        """The prompts, until the first pass has read them."""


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
        self.reply_start = [vocabulary.colon]

    @classmethod
    def configure(cls, config: Any, settings: Any) -> None:
        super().configure(config, settings)
        if getattr(config, "activation_function", None) == "gelu_new":
            config.activation_function = "gelu_pytorch_tanh"  # The same, in one kernel.

    @property
    def cached_width(self) -> int:
        return self.width * self.stock.config.num_hidden_layers

    def embed(self, ids: Tensor) -> Tensor:
        return self.stock.get_input_embeddings()(ids)

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        return states

    def start(self, memory: Tensor, prompts: Padded) -> _State:
        return _State(memory, prompts.mask)

    def decode(self, tokens: Padded, state: _State) -> Tensor:
        if state.unread is None:
            return self._read(self.embed(tokens.ids), tokens.mask, state)
        # Each reply follows its own prompt at once, so that all the padding comes last.
        (prompts, real), state.unread = state.unread, None
        both = torch.cat([prompts, self.embed(tokens.ids)], dim=1)
        real, order = torch.cat([real, tokens.mask], dim=1).sort(descending=True, stable=True)
        longest = int(real.sum(1).max())
        closed_up = both.take_along_dim(order[:, :longest, None], 1)
        places = order.argsort()[:, prompts.shape[1] :, None].clamp(max=longest - 1)
        return self._read(closed_up, real[:, :longest], state).take_along_dim(places, 1)

    def _read(self, embedded: Tensor, real: Tensor, past: Past) -> Tensor:
        positions = past.advance(real)
        return self.stock.base_model(
            inputs_embeds=embedded,
            attention_mask=past.visible(positions),
            position_ids=positions.clamp(max=self.stock.config.max_position_embeddings - 1),
            cache=past,
            use_cache=False,
        ).last_hidden_state

    def logits(self, states: Tensor) -> Tensor:
        return self.stock.get_output_embeddings()(states)
