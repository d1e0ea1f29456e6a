"""What the pretrained encoder-decoders share."""

from typing import Any

import torch
from torch import Tensor, nn

from models.backbones.base import Backbone
from models.network import Architecture
from models.pretrained import Pretrained
from models.vocabulary import Vocabulary

_SEPARATE_OUTPUT = "separate_output_layer"


class Seq2Seq(Pretrained, Backbone):
    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture, stock)
        if stock is None and architecture[_SEPARATE_OUTPUT]:
            self.stock.lm_head.weight = nn.Parameter(self.stock.lm_head.weight.detach().clone())

    @classmethod
    def adapt(cls, stock: Any, vocabulary: Vocabulary) -> Architecture:
        # Flan-T5's configuration claims tied weights, though its checkpoint has two sets.
        before = stock.get_input_embeddings().weight.detach(), stock.lm_head.weight.detach()
        separate = stock.lm_head.weight is not stock.get_input_embeddings().weight
        architecture = super().adapt(stock, vocabulary)
        if (new := vocabulary.size - len(before[0])) > 0:
            stock.get_input_embeddings().weight.data.copy_(_with_mean_rows(before[0], new))
            if separate:
                stock.lm_head.weight = nn.Parameter(_with_mean_rows(before[1], new))
        return architecture | {_SEPARATE_OUTPUT: separate}


def _with_mean_rows(matrix: Tensor, count: int) -> Tensor:
    """New tokens start as average ones, so they do not disturb the others' probabilities."""
    return torch.cat([matrix, matrix.mean(0).expand(count, -1)])
