"""A pretrained encoder's mean state over a whole text. It is computed once for a corpus."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from filelock import FileLock

from corpora.home import home
from models import hub
from models.classify.features.base import Matrix, Source
from models.classify.inputs import Document
from models.classify.recipe import Classifier

if TYPE_CHECKING:
    from models.classify.bert import Bert


class Frozen(Source):
    def __init__(self, name: str, saved: Path | None) -> None:
        self.name, self.saved = name, saved

    @cached_property
    def network(self) -> Bert:
        from models.classify.bert import Bert
        from models.parts import default_device

        if self.saved:
            return Bert.load(self.saved)
        return Bert.create(Classifier(pretrained=self.name), ()).to(default_device()).eval()

    def extract(self, documents: Sequence[Document]) -> Matrix:
        return Matrix(self.network.features(documents).astype(np.float16))

    def extract_for_training(self, documents: Sequence[Document]) -> Matrix:
        files = sorted(file for file in hub.fetch(self.name).iterdir() if file.is_file())
        model = [(str(file), file.stat().st_mtime_ns) for file in files]
        lines = [document.lines for document in documents]
        kept = home() / "embeddings" / f"{_digest(model)}-{_digest(lines)}.npy"
        kept.parent.mkdir(exist_ok=True)
        with FileLock(kept.with_suffix(".lock")):
            if not kept.exists():
                np.save(draft := kept.with_suffix(".partial.npy"), self.extract(documents).values)
                draft.replace(kept)
        return Matrix(np.load(kept))

    def save(self, folder: Path) -> None:
        self.network.save(folder)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
