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
    def of(
        cls, model: Named, classifiers: Sequence[Named] = (), never_say: Sequence[str] = ()
    ) -> Self:
        """It reads the cards alone, so that a wrong bundle is refused before any is loaded."""
        card = Card.load(model[0]) if task_of(model[0]) == "respond" else None
        if card and never_say:
            card = _forbidding(card, never_say)
        readers = [*classifiers] if card else [model, *classifiers]
        labels = [label for folder, _ in readers for label in _labels(folder)]
        return cls(*model, card, readers, list(dict.fromkeys(labels)))


def _forbidding(card: Card, words: Sequence[str]) -> Card:
    """On top of the bundle's own."""
    more = [words] if isinstance(words, str) else [word for word in words if word.strip()]
    decoding = card.recipe.decoding.changed({"never_say": more})
    return card.model_copy(update={"recipe": card.recipe.model_copy(update={"decoding": decoding})})


def _labels(folder: Path) -> tuple[str, ...]:
    from models.classify.card import ClassifierCard

    return ClassifierCard.load(folder).attribute.labels
