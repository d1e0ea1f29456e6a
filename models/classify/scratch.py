"""The papers' networks that are trained from scratch, each as a choice among shared parts."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from models.classify import word_vectors
from models.classify.chunks import Chunk
from models.classify.inputs import Document, Line
from models.classify.reader import Reader
from models.layers import BothWays
from models.network import Architecture, FromScratch
from models.padding import Padded
from models.vocabulary import Vocabulary

# Every part is made from a width, and called on [batch, length, width] states and their mask.
Part = Callable[[int], nn.Module]


class Convolutions(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        widths = {1: width // 4, 2: width // 4, 3: width // 2}
        self.filters = nn.ModuleList(nn.Linear(size * width, out) for size, out in widths.items())

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """Over the last one, two and three tokens, so that padding never enters."""
        windows = torch.cat([F.pad(states, (0, 0, back, -back)) for back in range(3)], dim=-1)
        return torch.cat([f(windows[..., : f.weight.shape[1]]) for f in self.filters], -1).relu()  # type: ignore[index]


class OneWay(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.lstm(states)[0]


class Maximum(nn.Identity):
    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # type: ignore[override]
        return states.masked_fill(~mask[..., None], -torch.inf).amax(1)


class Last(nn.Identity):
    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # type: ignore[override]
        return states.take_along_dim(mask.sum(1)[:, None, None] - 1, 1)[:, 0]


class BothEnds(Last):
    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # type: ignore[override]
        onward, backward = states.chunk(2, dim=-1)
        return torch.cat([super().forward(onward, mask), backward[:, 0]], dim=-1)


class Attend(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        weights = self.score(states).float().masked_fill(~mask[..., None], -torch.inf).softmax(1)
        return (weights * states).sum(1)


class _Level(nn.Module):
    """Sequence -> vector."""

    def __init__(self, layers: Sequence[Part], pooling: Part, width: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layer(width) for layer in layers)
        self.pooling, self.dropout = pooling(width), nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        for layer in self.layers:
            states = layer(self.dropout(states), mask)
        return self.pooling(states, mask)


class _Scratch(FromScratch, Reader):
    chunk_tokens = 128
    over_tokens: ClassVar[tuple[Part, Part]]
    """A layer, and its pooling."""
    over_sentences: ClassVar[tuple[tuple[Part, ...], Part] | None] = None

    def __init__(self, vocabulary: Vocabulary, architecture: Architecture) -> None:
        super().__init__(vocabulary, architecture)
        width, dropout = architecture["width"], architecture["dropout"]
        embedding = architecture.get("embedding") or width
        self.width = width
        self.tokens = nn.Embedding(vocabulary.size, embedding)
        self.resize = nn.Linear(2 * embedding, width)
        layer, pooling = self.over_tokens
        self.words = _Level([layer] * architecture["layers"], pooling, width, dropout)
        self.sentences = self.over_sentences and _Level(*self.over_sentences, width, dropout)
        nn.init.normal_(self.tokens.weight, std=0.1)

    @classmethod
    def create(cls, settings: Any, texts: Iterable[str]) -> Self:
        network = super().create(settings, (text.lower() for text in texts))
        if settings.vectors:
            ids, vectors = word_vectors.read(Path(settings.vectors), network.vocabulary)
            network = cls(
                network.vocabulary, network.architecture | {"embedding": vectors.shape[1]}
            )
            network.tokens.weight.data[ids] = torch.from_numpy(vectors)
        return network

    def cut(self, documents: Sequence[Document]) -> list[list[Chunk]]:
        lowered = ([Line(text.lower(), own) for text, own in d.lines] for d in documents)
        return super().cut([Document(lines, ()) for lines in lowered])

    def encode(self, tokens: Padded, own: Tensor) -> Tensor:
        """The target's words and the others' enter by different weights."""
        embedded, is_own = self.tokens(tokens.ids), own[..., None]
        marked = torch.cat([embedded * is_own, embedded * (1 - is_own)], dim=-1)
        return self.words(self.resize(marked), tokens.mask)

    def pool(self, vectors: Tensor, mask: Tensor, own_tokens: Tensor) -> Tensor:
        if self.sentences is None:
            return super().pool(vectors, mask, own_tokens)
        return self.sentences(vectors, mask)


class _Hierarchical(_Scratch):
    chunk_tokens, by_sentence = 48, True


class HierarchicalCnn(_Hierarchical):
    """Majumder et al. (2017)."""

    over_tokens, over_sentences = (Convolutions, Maximum), ((), Maximum)


class HierarchicalAttention(_Hierarchical):
    """Yang et al. (2016)."""

    over_tokens, over_sentences = (BothWays, Attend), ((BothWays,), Attend)


class AttentionCnn(_Scratch):
    over_tokens = Convolutions, Attend


class AttentionBiLstm(_Scratch):
    over_tokens = BothWays, Attend


class Lstm(_Scratch):
    over_tokens = OneWay, Last


class BiLstm(_Scratch):
    over_tokens = BothWays, BothEnds
