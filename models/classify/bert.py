"""Pretrained BERT or RoBERTa, to fine-tune or to use frozen."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from transformers import BertModel, RobertaModel, XLMRobertaModel

from models.classify.inputs import Document
from models.classify.reader import Reader, weighted_mean
from models.classify.recipe import Classifier
from models.network import Architecture
from models.padding import Padded
from models.pretrained import Pretrained
from models.vocabulary import Vocabulary


class Bert(Pretrained, Reader):
    """It attends to every token, and averages over the target speaker's."""

    model_classes = {"bert": BertModel, "roberta": RobertaModel, "xlm-roberta": XLMRobertaModel}
    model_arguments: ClassVar[dict[str, Any]] = {"add_pooling_layer": False}
    dropout_setting = "hidden_dropout_prob"
    unused_dropouts = ("attention_probs_dropout_prob",)

    def __init__(
        self, vocabulary: Vocabulary, architecture: Architecture, stock: Any = None
    ) -> None:
        super().__init__(vocabulary, architecture, stock)
        # Added to the target's tokens. It starts at zero, so the stock model is unchanged.
        self.mark = nn.Parameter(torch.zeros(self.width))

    @classmethod
    def configure(cls, config: Any, settings: Classifier) -> None:
        super().configure(config, settings)
        if settings.depth:
            config.num_hidden_layers = min(settings.depth, config.num_hidden_layers)

    def encode(self, tokens: Padded, own: Tensor) -> Tensor:
        return weighted_mean(self._run(tokens, own).last_hidden_state, own)

    def features(self, documents: Sequence[Document]) -> np.ndarray:
        """The mean over all layers: the last is made for predicting words, and loses style."""

        def encode(tokens: Padded, own: Tensor) -> Tensor:
            layers = self._run(tokens, own, output_hidden_states=True).hidden_states[1:]
            return weighted_mean(sum(layers[1:], layers[0]) / len(layers), own)

        return self.read(self.cut(documents), encode).cpu().numpy()

    def _run(self, tokens: Padded, own: Tensor, **options: bool) -> Any:
        embedded = self.stock.get_input_embeddings()(tokens.ids) + own[..., None] * self.mark
        return self.stock(inputs_embeds=embedded, attention_mask=tokens.mask, **options)
