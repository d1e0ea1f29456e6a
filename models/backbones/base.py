"""What a backbone must offer, so that any fusion and the one decoder loop work with it."""

from abc import abstractmethod
from typing import Any, Protocol

from torch import Tensor

from models.backbones.rows import Rows
from models.network import Network
from models.padding import Padded


class DecoderState(Protocol):
    """What the decoder remembers of the dialogue, and of the reply so far."""

    def select(self, rows: Rows) -> None:
        """Drop, repeat or reorder its rows."""

    def join(self, other: Any) -> None:
        """Append the rows of a state of its own kind. Both have read at least one token."""


class Backbone(Network):
    depth: int
    """The number of encoder layers."""
    heads: int
    reply_start: list[int]
    """What the decoder reads before a reply's first token."""

    @property
    def cached_width(self) -> int:
        """About how many numbers the state holds for the key of each token of a prompt."""
        return self.width * self.depth

    @abstractmethod
    def embed(self, ids: Tensor) -> Tensor:
        """[batch, length] -> [batch, length, width]"""

    @abstractmethod
    def encode(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        """Run some of the encoder's layers; a fusion sits between two such calls."""

    @abstractmethod
    def start(self, memory: Tensor, prompts: Padded) -> DecoderState:
        """Prepare to decode from the encoder's states."""

    @abstractmethod
    def decode(self, tokens: Padded, state: Any) -> Any:
        """Advance the state: any number of tokens at first, then one at a time.

        [batch, length] -> [batch, length, width], or anything else that is indexed like it
        """

    @abstractmethod
    def logits(self, states: Any) -> Tensor:
        """[..., width] -> [..., vocabulary]"""
