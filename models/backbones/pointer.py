"""The pointer-generator (See et al. 2017): an RNN that can also copy a token of the dialogue."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from models.backbones.rnn import Rnn, State
from models.network import Architecture
from models.padding import Padded
from models.vocabulary import Vocabulary


@dataclass
class _Steps:
    """The decoder's output, which can be indexed by row and step as a tensor is."""

    states: Tensor  # [..., width]
    attention: Tensor  # [..., prompt]
    sources: Tensor  # [..., prompt], the token at each place

    def __getitem__(self, index: Any) -> _Steps:
        return _Steps(self.states[index], self.attention[index], self.sources[index])


class PointerGenerator(Rnn):
    def __init__(self, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__(vocabulary, architecture)
        self.switch = nn.Linear(self.width, 1)

    def decode(self, tokens: Padded, state: State) -> _Steps:
        states, attention = self.attend(tokens.ids, state)
        return _Steps(states, attention, state.prompts.ids[:, None].expand_as(attention))

    def logits(self, states: _Steps) -> Tensor:
        generates = self.switch(states.states).float().sigmoid()
        generated = generates * super().logits(states.states).float().softmax(-1)
        mixed = generated.scatter_add(-1, states.sources, (1 - generates) * states.attention)
        return (mixed + 1e-20).log()
