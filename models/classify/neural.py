"""Training a network and its output layer, with the steps and updates that replies use."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from corpora.errors import Pa3Error
from models.catalog import CLASSIFIERS
from models.classify import outputs
from models.classify.folds import Answers
from models.classify.inputs import Document
from models.classify.reader import Reader, Text
from models.classify.recipe import ClassifyRecipe
from models.classify.stacking import calibrated_loss
from models.parts import default_device
from models.training import batches
from models.training.checkpoint import Progress
from models.training.updater import Loss, Updater
from models.training.workers import Workers

_TOKENS_OF_A_TEXT_IN_A_STEP = 2048


class _Item(NamedTuple):
    text: Text
    truth: np.ndarray

    @property
    def lengths(self) -> tuple[int, int]:
        return len(self.text), max(len(chunk.ids) for chunk in self.text)


class Neural(NamedTuple):
    network: Reader
    weights: np.ndarray  # [width, labels]
    offset: np.ndarray  # [labels]

    @classmethod
    def fit(
        cls,
        recipe: ClassifyRecipe,
        documents: Sequence[Document],
        answers: Answers,
        held_out: np.ndarray,
    ) -> tuple[Self, np.ndarray]:
        """Give the model of the best validation, and its evidence for the rows held out."""
        torch.manual_seed(recipe.seed)
        optim, training = recipe.optim, answers.of_rows(~held_out)
        rows, validation = (np.flatnonzero(side).tolist() for side in (~held_out, held_out))
        lines = (line.text for row in rows for line in documents[row].lines)
        network = CLASSIFIERS.resolve(recipe.classifier.kind).create(recipe.classifier, lines)
        texts = network.cut(documents)
        items = [_Item(texts[row], answers.truth[row]) for row in rows]
        objective = _Objective(network, recipe, training).to(default_device())
        total, progress = batches.total_steps(len(items), optim), Progress()
        updater = Updater(objective, total, terms=1)
        for step, batch in enumerate(batches.steps(items, optim, recipe.seed, done=0), start=1):
            updater.step(step, batch)
            if batches.validates(step, len(items), optim):
                vectors = network.eval().read([texts[row] for row in validation]).cpu().numpy()
                if not np.isfinite(vectors).all():
                    raise Pa3Error(f"training diverged by step {step}; lower optim.lr")
                weights = objective.output_weights()
                evidence = (vectors - vectors.mean(0)) @ weights
                if progress.record(calibrated_loss(evidence, answers.of_rows(held_out))):
                    best = cls(network, weights, -vectors.mean(0) @ weights), evidence
                    state = {name: value.clone() for name, value in network.state_dict().items()}
                if step == total or progress.stale >= optim.patience:
                    break
                network.train()
        network.load_state_dict(state)
        return best

    @classmethod
    def load(cls, kind: str, folder: Path, arrays: dict[str, np.ndarray]) -> Self:
        return cls(CLASSIFIERS.resolve(kind).load(folder), **arrays)

    def evidence(self, documents: Sequence[Document]) -> np.ndarray:
        vectors = self.network.read(self.network.cut(documents)).cpu().numpy()
        return vectors @ self.weights + self.offset


class _Objective(Loss):
    def __init__(self, network: Reader, recipe: ClassifyRecipe, answers: Answers) -> None:
        super().__init__()
        self.network, self.exclusive = network.train(), answers.exclusive
        self.dropout = nn.Dropout(recipe.classifier.dropout)
        self.head = nn.Linear(network.width, answers.truth.shape[1])
        self.head.bias.data = torch.tensor(outputs.prior(answers.truth, self.exclusive)).float()
        self.workers, self.optim, self.seed = Workers(default_device()), recipe.optim, recipe.seed
        self.width, self.rates = network.width, [(self, recipe.optim.lr)]

    def forward(self, batch: Sequence[_Item]) -> tuple[Tensor, Tensor]:
        vectors = self.network([self._sampled(item.text) for item in batch])
        logits = self.head(self.dropout(vectors)).float()
        truth = torch.from_numpy(np.stack([item.truth for item in batch])).to(logits)
        cost = F.cross_entropy if self.exclusive else F.binary_cross_entropy_with_logits
        nats = cost(logits, truth, reduction="sum")
        return nats, nats.detach()

    def output_weights(self) -> np.ndarray:
        weights = self.head.weight.detach().T.cpu().numpy().copy()
        return weights - weights.mean(1, keepdims=True) if self.exclusive else weights

    def _sampled(self, text: Text) -> Text:
        """A long text gives each step a random stretch of itself, which bounds the memory."""
        size = _TOKENS_OF_A_TEXT_IN_A_STEP // self.network.chunk_tokens
        start = int(torch.randint(len(text) - size + 1, ())) if len(text) > size else 0
        return text[start : start + size]
