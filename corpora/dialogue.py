"""What every corpus becomes."""

import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from corpora.errors import Pa3Error, suggest

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")


@lru_cache(maxsize=4096)
def person(name: str) -> str:
    """Names that differ only in case, spacing or Unicode form are one person."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Turn(NamedTuple):
    speaker: str
    text: str


def find_speakers(dialogues: Iterable[Sequence[Turn]], asked: Iterable[str]) -> list[str]:
    """The names as the dialogues spell them. With none asked for, all, the most talkative first."""
    counts = Counter(turn.speaker for turns in dialogues for turn in turns)
    known = {person(name): name for name, _ in counts.most_common()}
    wanted = {person(name): name for name in asked} or known
    for key in wanted.keys() - known.keys():
        raise Pa3Error(f"{wanted[key]!r} says nothing; {suggest(wanted[key], known.values())}")
    return [known[key] for key in wanted]


class Example(NamedTuple):
    """A reply, with the turns that came just before it."""

    context: tuple[Turn, ...]
    speaker: str
    reply: str
    label: str = ""
    """The reply's own label, such as its emotion, where the corpus has one."""
    dialogue: str = ""


@dataclass(frozen=True)
class Dialogue:
    id: str
    turns: tuple[Turn, ...]
    labels: tuple[str, ...] = ()
    """One for each turn, or none at all."""

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.turns).encode()).hexdigest()[:10]

    def examples(self, context_turns: int) -> Iterator[Example]:
        """Every turn but the first is a reply."""
        for index, turn in enumerate(self.turns[1:], start=1):
            context = self.turns[max(0, index - context_turns) : index]
            label = self.labels[index] if self.labels else ""
            yield Example(context, turn.speaker, turn.text, label, self.id)


@dataclass(frozen=True)
class Corpus:
    name: str
    splits: Mapping[Split, list[Dialogue]]
    split_method: str
    dropped: Mapping[str, int] = field(default_factory=dict)
    """How many rows were left out, by reason."""
    traits: Mapping[str, str] = field(default_factory=dict)
    """Each speaker's dominant trait, where it is known."""
    public: bool = False
    """Whether the text may be shown to a tracking server without asking."""
    repliers: Mapping[Split, set[str]] = field(default_factory=dict)
    """For the splits in which only some speakers' turns count as replies."""
    masked: Mapping[str, int] = field(default_factory=dict)
    """How many secrets were taken out, by kind."""
    trained_until: int | None = None
    """The time of the newest message in the training split, if messages have times."""

    def turns(self, split: Split) -> Iterator[Turn]:
        return (turn for dialogue in self.splits[split] for turn in dialogue.turns)

    def examples(self, split: Split, context_turns: int) -> list[Example]:
        examples = (e for dialogue in self.splits[split] for e in dialogue.examples(context_turns))
        repliers = self.repliers.get(split)
        return [e for e in examples if repliers is None or e.speaker in repliers]

    def speakers(self) -> list[str]:
        """The speakers that a model learns, the most talkative first."""
        counts = Counter(turn.speaker for turn in self.turns("train"))
        return [speaker for speaker, _ in counts.most_common()]

    def fingerprint(self) -> str:
        """A digest of who says what in each split."""
        digest = hashlib.sha256()
        for split in SPLITS:
            digest.update(" ".join([split, *sorted(self.repliers.get(split, ()))]).encode())
            for dialogue in self.splits[split]:
                digest.update(json.dumps(dialogue.turns + dialogue.labels).encode())
        return digest.hexdigest()[:16]
