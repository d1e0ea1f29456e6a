"""Mairesse's table for the essays, and word categories from a dictionary in LIWC's format."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from corpora.errors import Pa3Error
from corpora.text_files import read_lines
from models.classify.features.base import Matrix, Source
from models.classify.features.ngrams import tokens
from models.classify.inputs import Document

DICTIONARY_FILE = "liwc.dic"


class Mairesse(Source):
    def extract(self, documents: Sequence[Document]) -> Matrix:
        if not all(document.measures for document in documents):
            raise Pa3Error("Mairesse's features exist only for the corpus `essays`")
        return Matrix(np.array([document.measures for document in documents], dtype=np.float32))


class Liwc(Source):
    """`%`, a line for each category's number and name, `%`, then words with their numbers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        lines = [line.strip().lower() for line in read_lines(path) if line.strip()]
        marks = [index for index, line in enumerate(lines) if line == "%"]
        if len(marks) != 2:
            raise Pa3Error(f"{path} is not a LIWC dictionary: two lines must hold only %")
        numbers = [line.split()[0] for line in lines[marks[0] + 1 : marks[1]]]
        self.categories = {number: index for index, number in enumerate(dict.fromkeys(numbers))}
        self.entries: defaultdict[str, set[int]] = defaultdict(set)
        for word, *rest in map(str.split, lines[marks[1] + 1 :]):
            if rest and all(map(str.isdecimal, rest)):  # Phrases and conditions are left out.
                if unknown := set(rest) - self.categories.keys():
                    raise Pa3Error(f"{path}: {word!r} has the unlisted category {unknown.pop()}")
                self.entries[word].update(self.categories[number] for number in rest)
        if not self.entries:
            raise Pa3Error(f"{path} gives no word a category")

    def extract(self, documents: Sequence[Document]) -> Matrix:
        """Each category's share of the speaker's own words."""
        find = cache(self._categories)
        shares = np.zeros((len(documents), len(self.categories)), dtype=np.float32)
        for row, document in zip(shares, documents, strict=True):
            words = [word for text, own in document.lines if own for word in tokens(text)]
            hits = [category for word in words for category in find(word)]
            row += np.bincount(hits, minlength=len(row)) / max(1, len(words)) if hits else 0
        return Matrix(shares)

    def save(self, folder: Path) -> None:
        folder.mkdir()
        shutil.copyfile(self.path, folder / DICTIONARY_FILE)

    def _categories(self, word: str) -> set[int]:
        """The word itself, or else its longest stem that ends in `*`."""
        forms = (word, *(f"{word[:end]}*" for end in range(min(len(word), 40), 0, -1)))
        return next((self.entries[form] for form in forms if form in self.entries), set())
