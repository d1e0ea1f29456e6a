"""What every labelled corpus becomes."""

import hashlib
import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from corpora.dialogue import Turn

MIN_GROUPS = 20
"""To cross-validate on."""


class Attribute(NamedTuple):
    labels: tuple[str, ...]
    exclusive: bool
    """Whether exactly one label holds. Otherwise each is a yes or no of its own."""


class Passage(NamedTuple):
    """A dialogue, and whose attribute is to be read from it. An essay has one turn."""

    turns: tuple[Turn, ...]
    speaker: str
    labels: frozenset[str] = frozenset()
    """Those that hold."""
    group: str = ""
    """Passages of one author or scene give each other away, so they stay in one fold."""
    measures: tuple[float, ...] = ()
    """Features that came with the corpus."""

    @property
    def words(self) -> int:
        return sum(len(text.split()) for speaker, text in self.turns if speaker == self.speaker)


@dataclass(frozen=True)
class Labelled:
    attribute: Attribute
    passages: list[Passage]
    grouped_by: str = "author"
    dropped: Counter[str] = field(default_factory=Counter)
    name: str = ""
    public: bool = False

    def authors(self) -> list[list[int]]:
        """The positions of each author's passages. Empty unless a label belongs to the person."""
        positions = defaultdict(list)
        for index, passage in enumerate(self.passages):
            positions[passage.speaker, passage.group, passage.labels].append(index)
        personal = len({speaker for speaker, *_ in positions if speaker}) == len(positions)
        return list(positions.values()) if personal else []

    def by_author(self) -> Self:
        """All that an author says as one passage."""
        own = ([self.passages[index] for index in positions] for positions in self.authors())
        joined = [
            first._replace(
                turns=tuple(t for p in (first, *rest) for t in p.turns if t.speaker == p.speaker)
            )
            for first, *rest in own
        ]
        return replace(self, name=f"{self.name}-authors", passages=joined)

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for turns, speaker, labels, group, _ in self.passages:
            digest.update(json.dumps([turns, speaker, sorted(labels), group]).encode())
        return digest.hexdigest()[:16]


def monologue(author: str, text: str, labels: frozenset[str]) -> Passage:
    return Passage((Turn(author, text),), author, labels, group=author)
