"""Dialogue and speaker -> a probability for each trait."""

from abc import abstractmethod
from collections.abc import Sequence

from torch import Tensor, nn

from models.network import Network
from models.padding import Padded, summary


class Encoder(Network):
    @abstractmethod
    def forward(self, prompts: Padded) -> Tensor:
        """-> [batch, length, width]"""


class PersonalityModel(nn.Module):
    """Reads the prompt alone: it never sees the reply."""

    def __init__(self, encoder: Encoder, labels: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(2 * encoder.width, labels)

    def forward(self, prompts: Sequence[list[int]]) -> Tensor:
        """-> [batch, labels] log-probabilities"""
        padded = self.encoder.pad(prompts)
        return self.head(summary(self.encoder(padded), padded.mask)).float().log_softmax(-1)
