"""A fit's folder: the best bundle so far, and the state from which training goes on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from corpora.errors import Pa3Error
from models.card import Card
from models.training.report import BUNDLE_FOLDER

_STATE_FILE = "state.pt"


@dataclass
class Progress:
    step: int = 0
    best: float = float("inf")
    stale: int = 0
    """Validations since the best one."""

    def record(self, loss: float) -> bool:
        """Take in a validation, and say whether it is the best so far."""
        improved = loss < self.best
        self.best, self.stale = (loss, 0) if improved else (self.best, self.stale + 1)
        return improved


def save(folder: Path, progress: Progress, parts: Mapping[str, Any]) -> None:
    state = {name: part.state_dict() for name, part in parts.items()}
    draft = folder / f"{_STATE_FILE}.partial"
    torch.save({"progress": asdict(progress), **state}, draft)
    draft.replace(folder / _STATE_FILE)


def restore(folder: Path, card: Card, parts: Mapping[str, Any]) -> Progress:
    """Load the folder's state into the parts, if it has one."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / _STATE_FILE).exists():
        if (folder / BUNDLE_FOLDER).exists():
            raise Pa3Error(f"{folder} holds a bundle and no checkpoint; train into another folder")
        return Progress()
    stored = Card.load(folder / BUNDLE_FOLDER)
    # The fingerprint says whether the data is the same, wherever it lies and however it was made.
    place: dict[str, Any] = {"data": card.recipe.data, "prepare": card.recipe.prepare}
    lengths = {"true_lengths": card.recipe.decoding.true_lengths}  # No fit depends on it.
    place["decoding"] = stored.recipe.decoding.model_copy(update=lengths)
    if not (backbone := stored.recipe.backbone).checkpoint:  # It has nothing to trim.
        place["backbone"] = backbone.model_copy(update={"trim": card.recipe.backbone.trim})
    moved = stored.recipe.model_copy(update=place)
    if (moved, stored.data_fingerprint) != (card.recipe, card.data_fingerprint):
        raise Pa3Error(f"{folder} holds the checkpoint of another recipe or of other data")
    state = torch.load(folder / _STATE_FILE, map_location="cpu", weights_only=True)
    for name, part in parts.items():
        if state[name]:  # An unused loss scaler has no state.
            part.load_state_dict(state[name])
    return Progress(**state["progress"])


def discard_state(folder: Path) -> None:
    (folder / _STATE_FILE).unlink(missing_ok=True)
