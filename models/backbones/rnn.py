"""An LSTM encoder-decoder with attention (Luong et al. 2015), trained from scratch."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from models.backbones.base import Backbone
from models.layers import BothWays
from models.network import Architecture, FromScratch
from models.padding import Padded, summary
from models.survivors import Survivors
from models.vocabulary import Vocabulary


@dataclass
class State:
    memory: Tensor  # [batch, length, width]
    prompts: Padded
    hidden: tuple[Tensor, Tensor]  # Each [layers, batch, width].

    def keep(self, rows: Survivors) -> None:
        self.memory = rows.of(self.memory)
        self.prompts = Padded(*map(rows.of, self.prompts))
        self.hidden = (self.hidden[0][:, rows.order], self.hidden[1][:, rows.order])


class Rnn(FromScratch, Backbone):
    def __init__(self, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__(vocabulary, architecture)
        width = self.width = architecture["width"]
        self.depth, self.heads = architecture["layers"], architecture["heads"]
        self.reply_start = [vocabulary.start]
        self.tokens = nn.Embedding(vocabulary.size, width)
        self.dropout = nn.Dropout(architecture["dropout"])
        self.encoder = nn.ModuleList(BothWays(width) for _ in range(self.depth))
        self.bridge = nn.Linear(2 * width, width)
        self.decoder = nn.LSTM(width, width, self.depth, batch_first=True)
        self.query = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width)
        self.norm = nn.LayerNorm(width)
        nn.init.normal_(self.tokens.weight, std=0.5 * width**-0.5)

    def embed(self, ids: Tensor) -> Tensor:
        return self.dropout(self.tokens(ids) * self.width**0.5)

    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        for index in layers:
            states = states + self.dropout(self.encoder[index](states, mask))
        return states

    def start(self, memory: Tensor, prompts: Padded) -> State:
        cell = self.bridge(summary(memory, prompts.mask)).to(memory.dtype).repeat(self.depth, 1, 1)
        return State(memory, prompts, (cell.tanh(), cell))

    def decode(self, ids: Tensor, state: State) -> Any:
        return self.attend(ids, state)[0]

    def attend(self, ids: Tensor, state: State) -> tuple[Tensor, Tensor]:
        """-> the decoder's states, and their [batch, length, prompt] attention"""
        outputs, state.hidden = self.decoder(self.embed(ids), state.hidden)
        scores = self.query(outputs) @ state.memory.mT / self.width**0.5
        weights = scores.float().masked_fill(~state.prompts.mask[:, None], -torch.inf).softmax(-1)
        joined = torch.cat([outputs, weights @ state.memory], dim=-1)
        return self.norm(self.dropout(self.combine(joined).tanh())), weights

    def logits(self, states: Any) -> Tensor:
        return F.linear(states, self.tokens.weight)
