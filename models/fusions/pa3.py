"""Personality-aware axial attention (Kumar and Chakraborty 2024).

The trait is gated into the dialogue's keys and values. Attention then runs along the tokens,
and once more along the features.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from models import recipe
from models.fusions.base import Fusion
from models.fusions.definitions import Definitions
from models.layers import join_heads, over_keys, split_heads


class Gate(nn.Module):
    """(1 - g) * dialogue + g * trait, with g for each token, for each channel, or fixed."""

    def __init__(self, settings: recipe.Fusion, width: int) -> None:
        super().__init__()
        self.bias = settings.gate_bias
        self.project = nn.Linear(width, width, bias=False)
        self.opening = nn.Sigmoid()  # A module, so that a report can listen to it.
        self.learned = settings.gate != "fixed"
        if self.learned:
            gates = width if settings.gate == "channel" else 1
            self.from_dialogue = nn.Parameter(torch.zeros(gates, width))
            self.from_trait = nn.Parameter(torch.zeros(gates, width))

    def forward(self, dialogue: Tensor, trait: Tensor) -> Tensor:
        trait = self.project(trait)
        logit = dialogue.new_full((1, 1, 1), self.bias)
        if self.learned:
            logit = (
                logit + F.linear(dialogue, self.from_dialogue) + F.linear(trait, self.from_trait)
            )
        return dialogue + self.opening(logit) * (trait - dialogue)


class FeatureAttention(nn.Module):
    """Attention in which features play the part of tokens, within each head."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = self.project(self.norm(states)).chunk(3, dim=-1)
        queries, keys, values = (split_heads(part, self.heads) for part in projected)
        # A score is a mean over real tokens, so neither padding nor length changes it.
        share = (mask / mask.sum(1, keepdim=True))[:, None, :, None]
        scores = (queries * share).mT @ keys
        return join_heads(values @ scores.softmax(-1).mT)


class PersonalityAware(Fusion):
    """PA3 without axial attention: ordinary attention over the gated keys and values."""

    def __init__(self, settings: recipe.Fusion, width: int, heads: int) -> None:
        super().__init__(settings, width, heads)
        self.heads = heads
        self.attends = settings.rows == "attend"
        self.project = nn.Linear(width, 3 * width)
        self.key_gate = Gate(settings, width)
        self.value_gate = Gate(settings, width)

    def mix(self, states: Tensor, mask: Tensor, definitions: Definitions, choice: Tensor) -> Tensor:
        queries, keys, values = self.project(states).chunk(3, dim=-1)
        trait = definitions.attend(queries, choice) if self.attends else definitions.mean(choice)
        gated = (queries, self.key_gate(keys, trait), self.value_gate(values, trait))
        queries, keys, values = (split_heads(part, self.heads) for part in gated)
        return join_heads(
            F.scaled_dot_product_attention(queries, keys, values, attn_mask=over_keys(mask))
        )


class Pa3(PersonalityAware):
    def __init__(self, settings: recipe.Fusion, width: int, heads: int) -> None:
        super().__init__(settings, width, heads)
        self.along_features = FeatureAttention(width, heads)

    def mix(self, states: Tensor, mask: Tensor, definitions: Definitions, choice: Tensor) -> Tensor:
        along_tokens = super().mix(states, mask, definitions, choice)
        return along_tokens + self.along_features(along_tokens, mask)


class NameOnly(Pa3):
    reads_definitions = False
