"""A Transformer encoder-decoder trained from scratch (Vaswani et al. 2017)."""

from functools import partial
from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F

from models.backbones.base import Backbone
from models.backbones.caches import Caches
from models.layers import Attention, Embedding, EncoderLayer, FeedForward
from models.network import Architecture, FromScratch
from models.padding import Padded
from models.vocabulary import Vocabulary


class _DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.reply_norm = nn.LayerNorm(width)
        self.reply_attention = Attention(width, heads)
        self.dialogue_norm = nn.LayerNorm(width)
        self.dialogue_attention = Attention(width, heads)
        self.dropout = nn.Dropout(dropout)
        self.feed_forward = FeedForward(width, dropout)

    def forward(self, states: Tensor, caches: Caches, index: int) -> Tensor:
        normed, own = self.reply_norm(states), self.reply_attention
        attended = own(normed, partial(caches.reply.attend, index), *own.project(normed))
        states = states + self.dropout(attended)
        recall = partial(caches.dialogue.attend, index)
        states = states + self.dropout(self.dialogue_attention(self.dialogue_norm(states), recall))
        return states + self.feed_forward(states)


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

    def start(self, memory: Tensor, prompts: Padded) -> Caches:
        memory = self.encoder_norm(memory)
        return Caches.of((x.dialogue_attention.project(memory) for x in self.decoder), prompts.mask)

    def decode(self, tokens: Padded, state: Caches) -> Tensor:
        states = self.embedding(tokens.ids, state.reply.advance(tokens.mask))
        for index, layer in enumerate(self.decoder):
            states = layer(states, state, index)
        return self.decoder_norm(states)

    def logits(self, states: Tensor) -> Tensor:
        return F.linear(states, self.embedding.tokens.weight)
