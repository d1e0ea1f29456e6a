"""Simple concatenation: each token's state beside the trait's vector, projected back."""

import torch
from torch import Tensor, nn

from models import recipe
from models.fusions.base import Fusion
from models.fusions.definitions import Definitions


class Concat(Fusion):
    def __init__(self, settings: recipe.Fusion, width: int, heads: int) -> None:
        super().__init__(settings, width, heads)
        self.project = nn.Linear(2 * width, width)

    def mix(self, states: Tensor, mask: Tensor, definitions: Definitions, choice: Tensor) -> Tensor:
        trait = definitions.mean(choice).expand_as(states)
        return self.project(torch.cat([states, trait], dim=-1))
