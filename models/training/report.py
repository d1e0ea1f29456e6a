"""What a fit tells whoever runs it."""

from pydantic import BaseModel

BUNDLE_FOLDER = "bundle"
"""Where, in a checkpoint, the best model so far lies."""


class Validation(BaseModel):
    bits_per_byte: float
    best_bits_per_byte: float
    trait_usage: dict[str, float]
    """The share of validation replies for which each label is chosen."""


class Sample(BaseModel):
    context: list[str]
    speaker: str
    reply: str
    real_reply: str


class Report(BaseModel):
    step: int
    total_steps: int
    epoch: float
    train_loss: float
    """Nats per reply token since the last report."""
    validation: Validation | None = None
    """Set when a checkpoint has just been saved."""
    samples: list[Sample] = []
    """Set when the validation is the best so far."""
    last: bool = False
