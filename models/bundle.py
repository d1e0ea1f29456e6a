"""A trained model as a folder: safetensors, tokenisers and a card. No pickle, no download."""

import tempfile
from pathlib import Path

from torch import nn

from models import parts
from models.card import Card
from models.catalog import BACKBONES, ENCODERS
from models.half_weights import halve
from models.model import Model
from models.parts import default_device
from models.personality.model import PersonalityModel
from models.response import ResponseModel


def save(model: Model, folder: Path) -> None:
    """The folder is replaced only once the new bundle is whole."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "new")
        parts.save(draft / "response", model.response, model.response.backbone.vocabulary)
        if (personality := model.personality) is not None:
            parts.save(draft / "personality", personality, personality.encoder.vocabulary)
        model.card.save(draft)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        draft.rename(folder)


def load(folder: Path, trainable: bool = False) -> Model:
    card = Card.load(folder)
    halves = load_response(folder, card, trainable), load_personality(folder, card, trainable)
    return Model(card, *halves).eval()


def load_response(folder: Path, card: Card, trainable: bool = False) -> ResponseModel:
    with parts.opening(folder / "response") as vocabulary:
        kind = BACKBONES.resolve(card.recipe.backbone.kind)
        backbone = kind(vocabulary, card.architectures["response"])
        model = ResponseModel(backbone, card.recipe, card.traits.definitions)
        parts.load_weights(model, folder / "response")
    return _ready(model, backbone.width, trainable)


def load_personality(folder: Path, card: Card, trainable: bool = False) -> PersonalityModel | None:
    if not card.recipe.learns_trait:
        return None
    with parts.opening(folder / "personality") as vocabulary:
        kind = ENCODERS.resolve(card.recipe.personality.kind)
        encoder = kind(vocabulary, card.architectures["personality"])
        model = PersonalityModel(encoder, len(card.traits.labels))
        parts.load_weights(model, folder / "personality")
    return _ready(model, encoder.width, trainable)


def _ready[M: nn.Module](model: M, width: int, trainable: bool) -> M:
    model.to(default_device()).eval()
    if not trainable:
        halve(model, width)
    return model
