"""Counts of word or character n-grams. They go by hashes, so a bundle holds no text."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import regex
from scipy import sparse

from models.classify.features.base import Matrix, Source
from models.classify.inputs import Document

_TOKEN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}+)*|\S")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SOMEONE_ELSES = np.uint64(1 << 62)


def tokens(text: str) -> list[str]:
    """Words in lower case, and punctuation."""
    return _TOKEN.findall(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def token_keys(words: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(_key, words), np.uint64, len(words))


def ngram_keys(units: np.ndarray, longest: int) -> Iterator[np.ndarray]:
    """For n = 1, 2, ...: the hash of the n-gram that starts at each unit."""
    keys = units
    for size in range(1, longest + 1):
        yield keys
        keys = (keys[:-1] + np.uint64(size)) * _MULTIPLIER + units[size:]


@lru_cache(maxsize=2**18)
def _key(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(errors="replace"), digest_size=8).digest())


class WordGrams(Source):
    def __init__(self, longest: int) -> None:
        self.longest = longest

    def extract(self, documents: Sequence[Document]) -> Matrix:
        found, counts = zip(*map(self._count, documents), strict=True)
        keys, columns = np.unique(np.concatenate(found), return_inverse=True)
        starts = np.cumsum([0, *map(len, found)])
        values = (np.concatenate(counts, dtype=np.float32), columns, starts)
        return Matrix(sparse.csr_matrix(values, shape=(len(documents), len(keys))), keys)

    def extract_for_training(self, documents: Sequence[Document]) -> Matrix:
        """Most n-grams occur in one document, and no fold can use those."""
        values, keys = self.extract(documents)
        assert keys is not None
        repeated = np.bincount(values.indices) > 1
        return Matrix(values[:, repeated], keys[repeated])

    def units(self, text: str) -> np.ndarray:
        return token_keys(tokens(text))

    def _count(self, document: Document) -> tuple[np.ndarray, np.ndarray]:
        keys = [
            keys if own else keys ^ _SOMEONE_ELSES
            for text, own in document.lines
            for keys in ngram_keys(self.units(text), self.longest)
        ]
        return np.unique(np.concatenate(keys), return_counts=True)


class CharacterGrams(WordGrams):
    def units(self, text: str) -> np.ndarray:
        points = np.frombuffer(f" {text} ".encode("utf-32-le", errors="replace"), np.uint32)
        return points.astype(np.uint64)
