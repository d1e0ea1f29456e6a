"""What a fit tells whoever runs it."""

import re
from typing import ClassVar

from pydantic import BaseModel

BUNDLE_FOLDER = "bundle"
"""Where, in a checkpoint, the best model so far lies."""


class Validation(BaseModel):
    loss_name: ClassVar[str] = "val_bits_per_byte"

    bits_per_byte: float
    best_bits_per_byte: float
    trait_usage: dict[str, float]
    """The share of validation replies for which each label is chosen."""

    @property
    def loss(self) -> float:
        return self.bits_per_byte

    def __str__(self) -> str:
        return f"{self.bits_per_byte:.4f} bits per byte"

    def metrics(self) -> dict[str, float]:
        usage = self.trait_usage.items()
        return {
            self.loss_name: self.bits_per_byte,
            "best_val_bits_per_byte": self.best_bits_per_byte,
            **{"trait_usage/" + re.sub(r"[^\w-]", "_", label): share for label, share in usage},
        }


class CrossValidation(BaseModel):
    loss_name: ClassVar[str] = "val_log_loss"

    loss: float
    """The log loss on validation data, which lies inside each fold's training data."""
    validation_accuracy: float
    accuracy: float
    """On the test folds. Nothing is chosen by it."""

    def __str__(self) -> str:
        return f"log loss {self.loss:.4f}"

    def metrics(self) -> dict[str, float]:
        return {self.loss_name: self.loss, "val_accuracy": self.validation_accuracy}


class Sample(BaseModel):
    context: list[str]
    speaker: str
    reply: str
    real_reply: str


class Report(BaseModel):
    step: int
    total_steps: int
    """A classifier's steps are its fits: one for each fold, and one on all the data."""
    epoch: float = 0
    train_loss: float | None = None
    """Nats per reply token since the last report."""
    validation: Validation | CrossValidation | None = None
    """Set when a checkpoint has just been saved."""
    samples: list[Sample] = []
    """Set when the validation is the best so far."""
    last: bool = False
