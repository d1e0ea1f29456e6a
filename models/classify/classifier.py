"""A trained classifier, and its bundle."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from corpora.errors import Pa3Error
from corpora.labelled.passages import Passage
from models.classify.card import ClassifierCard
from models.classify.features.base import Matrix, Source
from models.classify.features.catalog import sources
from models.classify.inputs import Document, render
from models.classify.linear import Linear
from models.classify.stacking import Stack

if TYPE_CHECKING:
    from models.classify.neural import Neural

_NETWORK = "network"


class Members(NamedTuple):
    """A linear model for each source, or one network, or nothing but the base rates."""

    linear: dict[str, Linear]
    neural: Neural | None
    stack: Stack

    def logits(self, documents: Sequence[Document], features: dict[str, Matrix]) -> np.ndarray:
        evidence = [member.evidence(features[name]) for name, member in self.linear.items()]
        evidence += [self.neural.evidence(documents)] if self.neural else []
        return self.stack.logits(evidence, len(documents))


class Classifier(NamedTuple):
    card: ClassifierCard
    members: Members
    sources: dict[str, Source]
    known_words: np.ndarray

    def logits(self, passages: Sequence[Passage]) -> np.ndarray:
        """-> [passages, labels]"""
        documents = [render(passage, self.card.recipe.input) for passage in passages]
        features = {name: source.extract(documents) for name, source in self.sources.items()}
        return self.members.logits(documents, features)

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for name, member in self.members.linear.items():
            save_arrays(folder, name, **member._asdict())
            self.sources[name].save(folder / name)
        if neural := self.members.neural:
            save_arrays(folder, _NETWORK, weights=neural.weights, offset=neural.offset)
            neural.network.save(folder / _NETWORK)
        save_arrays(folder, "known", words=self.known_words)
        self.card.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        card, neural = ClassifierCard.load(folder), None
        found = sources(card.recipe, folder)
        linear = {name: Linear(**load_arrays(folder, name)) for name in found}
        if (settings := card.recipe.classifier).is_network:
            from models.classify.neural import Neural

            neural = Neural.load(settings.kind, folder / _NETWORK, load_arrays(folder, _NETWORK))
        known = load_arrays(folder, "known")["words"]
        return cls(card, Members(linear, neural, card.stack), found, known)


def save_arrays(folder: Path, name: str, **arrays: Any) -> None:
    draft = folder / f"{name}.partial"
    draft.write_bytes(safetensors.save({k: np.ascontiguousarray(v) for k, v in arrays.items()}))
    draft.replace(arrays_file(folder, name))


def load_arrays(folder: Path, name: str) -> dict[str, np.ndarray]:
    try:
        return safetensors.load(arrays_file(folder, name).read_bytes())
    except SafetensorError, FileNotFoundError:
        raise Pa3Error(f"{arrays_file(folder, name)} is damaged or missing") from None


def arrays_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"
