"""A trained model as a folder: safetensors, tokenisers and a card. No pickle, no download."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import load_model, save_model
from torch import nn

from corpora.errors import Pa3Error, one_line
from models.card import Card
from models.catalog import BACKBONES, ENCODERS
from models.model import Model
from models.personality.model import PersonalityModel
from models.response import ResponseModel
from models.vocabulary import Vocabulary

_WEIGHTS = "model.safetensors"
_TOKENIZER = "tokenizer.json"


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def save(model: Model, folder: Path) -> None:
    """The folder is replaced only once the new bundle is whole."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "new")
        _save_part(draft / "response", model.response, model.response.backbone.vocabulary)
        if (personality := model.personality) is not None:
            _save_part(draft / "personality", personality, personality.encoder.vocabulary)
        model.card.save(draft)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        draft.rename(folder)


def load(folder: Path) -> Model:
    card = Card.load(folder)
    return Model(card, load_response(folder, card), load_personality(folder, card)).eval()


def load_response(folder: Path, card: Card) -> ResponseModel:
    with _opening(folder / "response") as vocabulary:
        kind = BACKBONES.resolve(card.recipe.backbone.kind)
        backbone = kind(vocabulary, card.architectures["response"])
        model = ResponseModel(backbone, card.recipe.fusion, card.traits.definitions)
        load_model(model, folder / "response" / _WEIGHTS)
    return model.to(default_device()).eval()


def load_personality(folder: Path, card: Card) -> PersonalityModel | None:
    if not card.recipe.learns_trait:
        return None
    with _opening(folder / "personality") as vocabulary:
        kind = ENCODERS.resolve(card.recipe.personality.kind)
        encoder = kind(vocabulary, card.architectures["personality"])
        model = PersonalityModel(encoder, len(card.traits.labels))
        load_model(model, folder / "personality" / _WEIGHTS)
    return model.to(default_device()).eval()


def _save_part(folder: Path, module: nn.Module, vocabulary: Vocabulary) -> None:
    folder.mkdir(parents=True)
    vocabulary.save(folder / _TOKENIZER)
    save_model(module, str(folder / _WEIGHTS))
    shutil.copymode(folder / _TOKENIZER, folder / _WEIGHTS)  # safetensors ignores the umask.


@contextmanager
def _opening(part: Path) -> Iterator[Vocabulary]:
    try:
        yield Vocabulary.load(part / _TOKENIZER)
    except Exception as error:
        raise Pa3Error(f"{part} is damaged: {one_line(error)}") from error
