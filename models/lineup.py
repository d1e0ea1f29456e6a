"""The bundles that answer requests together."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from models.card import Card, task_of

Named = tuple[Path, str]


class Lineup(NamedTuple):
    folder: Path
    name: str
    card: Card | None
    """Of the model that replies, unless there are only classifiers."""
    classifiers: list[Named]
    labels: list[str]
    """Of all the classifiers."""

    @classmethod
    def of(cls, model: Named, classifiers: Sequence[Named] = ()) -> Self:
        """It reads the cards alone, so that a wrong bundle is refused before any is loaded."""
        card = Card.load(model[0]) if task_of(model[0]) == "respond" else None
        readers = [*classifiers] if card else [model, *classifiers]
        labels = [label for folder, _ in readers for label in _labels(folder)]
        return cls(*model, card, readers, list(dict.fromkeys(labels)))


def _labels(folder: Path) -> tuple[str, ...]:
    from models.classify.card import ClassifierCard

    return ClassifierCard.load(folder).attribute.labels
