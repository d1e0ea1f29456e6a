"""One network of a bundle: a folder with its safetensors and its tokeniser."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import load_model, save_model
from torch import nn

from corpora.errors import Pa3Error, one_line
from models.vocabulary import Vocabulary

_WEIGHTS = "model.safetensors"
_TOKENIZER = "tokenizer.json"


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def save(folder: Path, module: nn.Module, vocabulary: Vocabulary) -> None:
    folder.mkdir(parents=True)
    vocabulary.save(folder / _TOKENIZER)
    save_model(module, str(folder / _WEIGHTS))
    shutil.copymode(folder / _TOKENIZER, folder / _WEIGHTS)  # safetensors ignores the umask.


@contextmanager
def opening(folder: Path) -> Iterator[Vocabulary]:
    try:
        yield Vocabulary.load(folder / _TOKENIZER)
    except Exception as error:
        raise Pa3Error(f"{folder} is damaged: {one_line(error)}") from error


def load_weights(module: nn.Module, folder: Path) -> None:
    load_model(module, folder / _WEIGHTS)
