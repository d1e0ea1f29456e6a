"""Dot-product attention: each dialogue token attends to the definition's tokens."""

from torch import Tensor, nn

from models import recipe
from models.fusions.base import Fusion
from models.fusions.definitions import Definitions


class DotProduct(Fusion):
    def __init__(self, settings: recipe.Fusion, width: int, heads: int) -> None:
        super().__init__(settings, width, heads)
        self.query = nn.Linear(width, width)

    def mix(self, states: Tensor, mask: Tensor, definitions: Definitions, choice: Tensor) -> Tensor:
        return definitions.attend(self.query(states), choice)
