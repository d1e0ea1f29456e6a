"""An LSTM encoder-decoder with attention (Luong et al. 2015), trained from scratch."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from models.backbones.base import Backbone
from models.backbones.rows import Rows
from models.layers import BothWays
from models.network import Architecture, FromScratch
from models.padding import Padded, summary
from models.vocabulary import Vocabulary


@dataclass
class State:
    memory: Tensor  # [batch, length, width]
    prompts: Padded
    hidden: tuple[Tensor, Tensor]  # Each [layers, batch, width].

    def select(self, rows: Rows) -> None:
        order = torch.tensor(rows.order, device=self.memory.device)
        self.memory, self.prompts = self.memory[order], Padded(*(x[order] for x in self.prompts))
        self.hidden = (self.hidden[0][:, order], self.hidden[1][:, order])

    def join(self, other: State) -> None:
        self.memory = _stack(self.memory, other.memory)
        self.prompts = Padded(*map(_stack, self.prompts, other.prompts, strict=True))
        output, cell = (torch.cat(pair, 1) for pair in zip(self.hidden, other.hidden, strict=True))
        self.hidden = (output, cell)


def _stack(first: Tensor, second: Tensor) -> Tensor:
    """Two [rows, length, ...] batches as one."""
    longest = max(first.shape[1], second.shape[1])
    both = first.new_zeros(len(first) + len(second), longest, *first.shape[2:])
    both[: len(first), : first.shape[1]], both[len(first) :, : second.shape[1]] = first, second
    return both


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

    def decode(self, tokens: Padded, state: State) -> Any:
        return self.attend(tokens.ids, state)[0]

    def attend(self, ids: Tensor, state: State) -> tuple[Tensor, Tensor]:
        """-> the decoder's states, and their [batch, length, prompt] attention"""
        outputs, state.hidden = self.decoder(self.embed(ids), state.hidden)
        scores = self.query(outputs) @ state.memory.mT / self.width**0.5
        weights = scores.float().masked_fill(~state.prompts.mask[:, None], -torch.inf).softmax(-1)
        joined = torch.cat([outputs, weights @ state.memory], dim=-1)
        return self.norm(self.dropout(self.combine(joined).tanh())), weights

    def logits(self, states: Any) -> Tensor:
        return F.linear(states, self.tokens.weight)
