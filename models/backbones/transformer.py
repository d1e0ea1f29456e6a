"""A Transformer encoder-decoder trained from scratch (Vaswani et al. 2017)."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F

from models.backbones.base import Backbone
from models.layers import Attention, Embedding, EncoderLayer, FeedForward, KeysValues, over_keys
from models.network import Architecture, FromScratch
from models.padding import Padded
from models.survivors import Survivors
from models.vocabulary import Vocabulary


@dataclass
class _State:
    dialogue: list[KeysValues]  # One for each layer.
    mask: Tensor
    reply: list[KeysValues]

    def keep(self, rows: Survivors) -> None:
        self.dialogue = [KeysValues(*map(rows.of, layer)) for layer in self.dialogue]
        self.reply = [KeysValues(*map(rows.of, layer)) for layer in self.reply]
        self.mask = rows.of(self.mask)


class _DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.reply_norm = nn.LayerNorm(width)
        self.reply_attention = Attention(width, heads)
        self.dialogue_norm = nn.LayerNorm(width)
        self.dialogue_attention = Attention(width, heads)
        self.dropout = nn.Dropout(dropout)
        self.feed_forward = FeedForward(width, dropout)

    def forward(
        self, states: Tensor, past: KeysValues | None, dialogue: KeysValues, mask: Tensor
    ) -> tuple[Tensor, KeysValues]:
        normed = self.reply_norm(states)
        reply = self.reply_attention.project(normed)
        if past is not None:
            reply = past.extend(reply)
        states = states + self.dropout(self.reply_attention(normed, reply, causal=past is None))
        attended = self.dialogue_attention(self.dialogue_norm(states), dialogue, mask)
        states = states + self.dropout(attended)
        return states + self.feed_forward(states), reply


class Transformer(FromScratch, Backbone):
    def __init__(self, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__(vocabulary, architecture)
        self.width, self.depth = architecture["width"], architecture["layers"]
        self.heads = architecture["heads"]
        self.reply_start = [vocabulary.start]
        sizes = (self.width, self.heads, architecture["dropout"])
        self.embedding = Embedding(vocabulary.size, self.width, architecture["dropout"])
        self.encoder = nn.ModuleList(EncoderLayer(*sizes) for _ in range(self.depth))
        self.encoder_norm = nn.LayerNorm(self.width)
        self.decoder: Any = nn.ModuleList(_DecoderLayer(*sizes) for _ in range(self.depth))
        self.decoder_norm = nn.LayerNorm(self.width)

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids)

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        for index in layers:
            states = self.encoder[index](states, mask)
        return states

    def start(self, memory: Tensor, prompts: Padded) -> _State:
        memory = self.encoder_norm(memory)
        dialogue = [layer.dialogue_attention.project(memory) for layer in self.decoder]
        return _State(dialogue, over_keys(prompts.mask), reply=[])

    def decode(self, ids: Tensor, state: _State) -> Tensor:
        pasts, state.reply = state.reply, []
        states = self.embedding(ids, offset=pasts[0].keys.shape[2] if pasts else 0)
        for layer, past, dialogue in zip_longest(self.decoder, pasts, state.dialogue):
            states, reply = layer(states, past, dialogue, state.mask)
            state.reply.append(reply)
        return self.decoder_norm(states)

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.embedding.tokens.weight)
