"""Pretrained RoBERTa (Liu et al. 2019), the paper's personality encoder."""

from typing import Any, ClassVar

from torch import Tensor
from transformers import RobertaModel, XLMRobertaModel

from models.padding import Padded
from models.personality.model import Encoder
from models.pretrained import Pretrained


class Roberta(Pretrained, Encoder):
    model_classes = {"roberta": RobertaModel, "xlm-roberta": XLMRobertaModel}
    model_arguments: ClassVar[dict[str, Any]] = {"add_pooling_layer": False}
    dropout_setting = "hidden_dropout_prob"
    unused_dropouts = ("attention_probs_dropout_prob",)

    def forward(self, prompts: Padded) -> Tensor:
        return self.stock(input_ids=prompts.ids, attention_mask=prompts.mask).last_hidden_state
