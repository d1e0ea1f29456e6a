"""A classifier's `bundle.json`."""

from typing import ClassVar

from corpora.labelled.passages import Attribute
from models.card import AnyCard
from models.classify.recipe import ClassifyRecipe
from models.classify.stacking import Stack
from models.classify.training_text import TrainingText


class ClassifierCard(AnyCard):
    task: ClassVar[str] = "classify"

    recipe: ClassifyRecipe
    attribute: Attribute
    stack: Stack
    text: TrainingText
    protocol: str
    validation_loss: float | None = None
    """Of this very fit, so it does not depend on the number of test folds."""
    accuracy: float | None = None
    """Of the same recipe on the test folds, in percent."""
    majority: float
    """What always giving the commonest answer scores."""
