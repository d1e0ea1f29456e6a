"""What a backbone must offer, so that any fusion and the one decoder loop work with it."""

from abc import abstractmethod
from typing import Any, Protocol

from torch import Tensor

from models.network import Network
from models.padding import Padded
from models.survivors import Survivors


class DecoderState(Protocol):
    """What the decoder remembers of the dialogue, and of the reply so far."""

    def keep(self, rows: Survivors) -> None:
        """Drop the other rows of the batch."""


class Backbone(Network):
    depth: int
    """The number of encoder layers."""
    heads: int
    reply_start: list[int]
    """What the decoder reads before a reply's first token."""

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
    def decode(self, ids: Tensor, state: Any) -> Any:
        """Advance the state: any number of tokens at first, then one at a time.

        [batch, length] -> [batch, length, width], or anything else that is indexed like it
        """

    @abstractmethod
    def logits(self, states: Any) -> Tensor:
        """[..., width] -> [..., vocabulary]"""
