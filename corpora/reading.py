"""Turns as a reader finds them, before they are grouped and split."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from corpora.dialogue import Split
from corpora.members import Members

DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
WHOLE = "all"
"""The dialogue of a file that names none."""


class Row(NamedTuple):
    dialogue: str
    speaker: str
    text: str
    split: Split | None
    label: str
    time: int | None = None
    """In seconds, where a chat export gives it."""


@dataclass
class Reading:
    rows: list[Row] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    masked: Counter[str] = field(default_factory=Counter)
    members: defaultdict[str, Members] = field(default_factory=lambda: defaultdict(Members))
    """For each app, over all its files."""
    traits: dict[str, str] = field(default_factory=dict)
    split_method: str = "as published"
    """For rows that name their split."""
    repliers: dict[Split, set[str]] = field(default_factory=dict)

    def add(
        self,
        dialogue: str,
        speaker: str,
        text: str,
        split: Split | None = None,
        label: str = "",
        time: int | None = None,
    ) -> None:
        """Keep a turn, or count why it was left out."""
        speaker, text = _trim(speaker), _trim(text)
        if not text:
            self.dropped["no text"] += 1
        elif not speaker:
            self.dropped["no speaker"] += 1
        else:
            label = label.strip().lower()
            self.rows.append(Row(intern(dialogue), intern(speaker), text, split, label, time))


def _trim(text: str) -> str:
    return text.strip().strip(DIRECTION_MARKS).strip()
