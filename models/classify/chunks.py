"""A text of any length as pieces that a network can read."""

import math
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from models.classify.inputs import Document, Line, sentences
from models.vocabulary import Vocabulary

_DOCUMENTS_AT_ONCE = 512


class Chunk(NamedTuple):
    ids: np.ndarray
    own: np.ndarray
    """True at the target speaker's tokens."""


def cut(
    documents: Sequence[Document], vocabulary: Vocabulary, limit: int, by_sentence: bool
) -> list[list[Chunk]]:
    """Each document's chunks, which have up to `limit` tokens with their start and end."""
    chunks = []
    for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
        runs = [_runs(d, by_sentence) for d in documents[start : start + _DOCUMENTS_AT_ONCE]]
        encoded = iter(vocabulary.encode(line.text for line in chain(*chain(*runs))))
        for document in runs:
            pieces = (_cut(run, [*islice(encoded, len(run))], limit - 2) for run in document)
            chunks.append([_enclosed(piece, vocabulary) for piece in chain(*pieces)])
    return chunks


def _runs(document: Document, by_sentence: bool) -> list[list[Line]]:
    """The stretches that no chunk reaches beyond."""
    if by_sentence:
        return [[Line(part, own)] for text, own in document.lines for part in sentences(text)]
    return [document.lines]


def _cut(lines: list[Line], encoded: list[list[int]], limit: int) -> list[Chunk]:
    """Into equal parts, so that the last is no stub."""
    ids = np.fromiter(chain(*encoded), np.int32)
    own = np.repeat([line.own for line in lines], [len(line) for line in encoded])
    if (parts := math.ceil(len(ids) / limit)) <= 1:
        return [Chunk(ids, own)]
    return list(map(Chunk, np.array_split(ids, parts), np.array_split(own, parts), strict=True))


def _enclosed(chunk: Chunk, vocabulary: Vocabulary) -> Chunk:
    ids = np.concatenate([[vocabulary.start], chunk.ids, [vocabulary.end]], dtype=np.int32)
    return Chunk(ids, np.concatenate([[False], chunk.own, [False]]))
