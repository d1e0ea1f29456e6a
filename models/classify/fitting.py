"""One fit of a classifier. All that is tuned is tuned inside the rows that it is given."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from corpora.labelled.passages import Labelled
from models.classify import outputs
from models.classify.classifier import Members
from models.classify.features.base import Matrix
from models.classify.features.catalog import sources
from models.classify.folds import INNER_FOLDS, Answers, check_size
from models.classify.inputs import Document, render
from models.classify.linear import Linear
from models.classify.recipe import ClassifyRecipe
from models.classify.stacking import Stack

_VALIDATION_PARTS = 6  # A network validates on 15 of the 90 percent that a fold trains on.


def check(recipes: Iterable[ClassifyRecipe], corpus: Labelled) -> None:
    """Refuse at once what would fail in every fold."""
    for recipe in recipes:
        check_size(corpus, recipe.protocol)
        if mairesse := sources(recipe).get("mairesse"):
            mairesse.extract([render(corpus.passages[0], recipe.input)])
        if vectors := recipe.classifier.vectors:
            Path(vectors).stat()


class Fitted(NamedTuple):
    members: Members
    validation_loss: float
    validation_accuracy: float


class Examples(NamedTuple):
    """A corpus as one recipe reads it. It is made once for all folds."""

    recipe: ClassifyRecipe
    answers: Answers
    documents: list[Document]
    features: dict[str, Matrix]

    @classmethod
    def of(cls, recipe: ClassifyRecipe, corpus: Labelled) -> Self:
        documents = [render(passage, recipe.input) for passage in corpus.passages]
        features = {name: s.extract_for_training(documents) for name, s in sources(recipe).items()}
        return cls(recipe, Answers.of(corpus, recipe.protocol), documents, features)

    def of_rows(self, rows: np.ndarray) -> Self:
        return self._replace(
            answers=self.answers.of_rows(rows),
            documents=[self.documents[row] for row in rows.nonzero()[0]],
            features={name: matrix.of_rows(rows) for name, matrix in self.features.items()},
        )

    def fit(self) -> Fitted:
        answers, linear, neural, evidence = self.answers, {}, None, []
        prior = outputs.prior(answers.truth, answers.exclusive)
        if self.recipe.classifier.is_network:
            from models.classify.neural import Neural

            held_out = answers.folds(_VALIDATION_PARTS, self.recipe.seed) == 0
            neural, found = Neural.fit(self.recipe, self.documents, answers, held_out)
            evidence, answers = [found], answers.of_rows(held_out)
        elif self.features:
            folds = answers.folds(INNER_FOLDS, self.recipe.seed)
            for name, matrix in self.features.items():
                linear[name], found = Linear.fit(matrix, answers, folds)
                evidence.append(found)
        stack = Stack.fit(evidence, answers, prior)
        scored = stack.logits(evidence, len(answers.truth)), answers.truth, answers.exclusive
        loss, accuracy = outputs.nats(*scored).mean(), 100 * outputs.correct(*scored).mean()
        return Fitted(Members(linear, neural, stack), loss, accuracy)
