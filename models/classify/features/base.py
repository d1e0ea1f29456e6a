"""What a source of features must offer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from models.classify.inputs import Document


class Matrix(NamedTuple):
    values: Any  # [documents, features], sparse if it holds counts of n-grams
    keys: np.ndarray | None = None
    """The sorted hashes that a sparse matrix's columns stand for."""

    def of_rows(self, rows: np.ndarray) -> Matrix:
        return Matrix(self.values[rows], self.keys)


class Source(ABC):
    @abstractmethod
    def extract(self, documents: Sequence[Document]) -> Matrix: ...

    def extract_for_training(self, documents: Sequence[Document]) -> Matrix:
        return self.extract(documents)

    def save(self, folder: Path) -> None:  # noqa: B027
        """Put in this new folder whatever it needs to extract again."""
