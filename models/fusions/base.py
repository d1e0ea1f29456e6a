"""What every fusion shares: how its result joins the dialogue's states."""

from abc import ABC, abstractmethod
from typing import ClassVar

from torch import Tensor, nn

from models import recipe
from models.fusions.definitions import Definitions


class Fusion(nn.Module, ABC):
    reads_definitions: ClassVar[bool] = True
    """Otherwise it reads the labels' names alone."""

    def __init__(self, settings: recipe.Fusion, width: int, heads: int) -> None:
        super().__init__()
        self.residual = settings.residual
        self.norm = nn.LayerNorm(width)
        self.out = nn.Linear(width, width)
        if self.residual:  # Step 0 is the stock model.
            nn.init.zeros_(self.out.weight)
            nn.init.zeros_(self.out.bias)

    @abstractmethod
    def mix(self, states: Tensor, mask: Tensor, definitions: Definitions, choice: Tensor) -> Tensor:
        """Combine [batch, length, width] states with the one-hot [batch, labels] choice."""

    def forward(
        self, states: Tensor, mask: Tensor, definitions: Definitions, choice: Tensor
    ) -> Tensor:
        fused = self.out(self.mix(self.norm(states), mask, definitions, choice))
        return states + fused if self.residual else fused
