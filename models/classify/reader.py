"""What every neural classifier does: encode each chunk, then pool a text's chunks."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, Self

import torch
from torch import Tensor

from models import parts
from models.classify import chunks
from models.classify.chunks import Chunk
from models.classify.inputs import Document
from models.network import Network
from models.padding import Padded, pad
from models.training import precision

_ARCHITECTURE_FILE = "architecture.json"
_TOKENS_AT_ONCE = {"cpu": 4096, "cuda": 65_536}
_TEXTS_AT_ONCE = 1024
_TEXTS_POOLED_AT_ONCE = 64

Text = Sequence[Chunk]
Encode = Callable[[Padded, Tensor], Tensor]


class Reader(Network):
    chunk_tokens: ClassVar[int] = 256
    by_sentence: ClassVar[bool] = False

    @abstractmethod
    def encode(self, tokens: Padded, own: Tensor) -> Tensor:
        """[chunks, length] -> [chunks, width]"""

    def pool(self, vectors: Tensor, mask: Tensor, own_tokens: Tensor) -> Tensor:
        """[texts, chunks, width] -> [texts, width]"""
        return weighted_mean(vectors, own_tokens)

    def cut(self, documents: Sequence[Document]) -> list[list[Chunk]]:
        return chunks.cut(documents, self.vocabulary, self.chunk_tokens, self.by_sentence)

    def forward(self, texts: Sequence[Text]) -> Tensor:
        """-> [texts, width]"""
        return self._pool(self._encode([c for text in texts for c in text], self.encode), texts)

    @torch.no_grad()
    def read(self, texts: Sequence[Text], encode: Encode | None = None) -> Tensor:
        """The same for any number of texts, in bounded memory."""
        pooled: list[Tensor] = []
        with self._quickly():
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                some = texts[start : start + _TEXTS_AT_ONCE]
                vectors = self._encode_by_length(
                    [c for t in some for c in t], encode or self.encode
                )
                size = _TEXTS_POOLED_AT_ONCE
                groups = [some[first : first + size] for first in range(0, len(some), size)]
                shares = vectors.split([sum(map(len, group)) for group in groups])
                pooled += map(self._pool, shares, groups, strict=True)
        return torch.cat(pooled).float()

    def save(self, folder: Path) -> None:
        parts.save(folder, self, self.vocabulary)
        (folder / _ARCHITECTURE_FILE).write_text(json.dumps(self.architecture))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with parts.opening(folder) as vocabulary:
            network = cls(vocabulary, json.loads((folder / _ARCHITECTURE_FILE).read_bytes()))
            parts.load_weights(network, folder)
        return network.to(parts.default_device()).eval()

    @contextmanager
    def _quickly(self) -> Iterator[None]:
        with precision.computing_in(precision.choose("auto", self.width, self.device), self.device):
            yield

    def _encode(self, batch: Sequence[Chunk], encode: Encode) -> Tensor:
        own = pad([chunk.own for chunk in batch], 0, self.device).ids
        return encode(self.pad([chunk.ids for chunk in batch]), own).float()

    def _encode_by_length(self, pieces: Sequence[Chunk], encode: Encode) -> Tensor:
        order = sorted(range(len(pieces)), key=lambda index: -len(pieces[index].ids))
        vectors, done = [], 0
        while done < len(order):
            size = _TOKENS_AT_ONCE[self.device.type] // len(pieces[order[done]].ids)
            vectors.append(self._encode([pieces[i] for i in order[done : done + size]], encode))
            done += size
        return torch.cat(vectors)[torch.tensor(order).argsort()]

    def _pool(self, vectors: Tensor, texts: Sequence[Text]) -> Tensor:
        own_tokens, mask = pad([[c.own.sum() for c in text] for text in texts], 0, self.device)
        table = vectors.new_zeros(*mask.shape, vectors.shape[1])
        return self.pool(table.masked_scatter(mask[..., None], vectors), mask, own_tokens)


def weighted_mean(states: Tensor, weights: Tensor) -> Tensor:
    """[batch, length, width] -> [batch, width], which is zero where no weight is"""
    return (states * weights[..., None]).sum(1) / weights.sum(1, keepdim=True).clamp(min=1)
