"""Grouping rows into dialogues, and dialogues into training, validation and test."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from corpora.dialogue import SPLITS, Dialogue, Split, Turn, person
from corpora.reading import Reading, Row

T = TypeVar("T")
_HELD_OUT_SHARE = 0.1


def split(reading: Reading) -> tuple[dict[Split, list[Dialogue]], str]:
    """Return the dialogues of each split, and how they were chosen."""
    rows = reading.rows
    dialogues = _group(rows)
    if rows[0].split:
        given = {row.dialogue: row.split for row in rows}
        return {s: [d for d in dialogues if given[d.id] == s] for s in SPLITS}, reading.split_method
    if len({dialogue.turns for dialogue in dialogues if len(dialogue.turns) > 1}) >= len(SPLITS):
        return _by_dialogue(dialogues), "by dialogue"
    return _by_stretch(dialogues), "into consecutive stretches"


def _group(rows: Sequence[Row]) -> list[Dialogue]:
    # Each person goes by the commonest spelling of their name.
    spelling: dict[str, str] = {}
    for name, _ in Counter(row.speaker for row in rows).most_common():
        spelling.setdefault(person(name), name)
    turns, labels = defaultdict(list), defaultdict(list)
    for row in rows:
        turns[row.dialogue].append(Turn(spelling[person(row.speaker)], row.text))
        labels[row.dialogue].append(row.label)
    return [_dialogue(name, spoken, labels[name]) for name, spoken in turns.items()]


def _dialogue(name: str, turns: Sequence[Turn], labels: Sequence[str]) -> Dialogue:
    return Dialogue(name, tuple(turns), tuple(labels) if any(labels) else ())


def _by_dialogue(dialogues: list[Dialogue]) -> dict[Split, list[Dialogue]]:
    """Hold out whole dialogues. Exact copies stay together, so none is tested on itself."""
    distinct = list(dict.fromkeys(d.turns for d in dialogues if len(d.turns) > 1))
    Random(0).shuffle(distinct)
    chosen = {turns: name for name, part in _cut(distinct, least=1).items() for turns in part}
    return {s: [d for d in dialogues if chosen.get(d.turns, "train") == s] for s in SPLITS}


def _by_stretch(dialogues: list[Dialogue]) -> dict[Split, list[Dialogue]]:
    """Hold out the last turns. No context reaches across a cut."""
    stretches = _cut(range(sum(len(dialogue.turns) for dialogue in dialogues)), least=2)
    splits: dict[Split, list[Dialogue]] = {name: [] for name in SPLITS}
    first = 0
    for dialogue in dialogues:
        for name, stretch in stretches.items():
            if stretch:
                part = slice(max(0, stretch[0] - first), max(0, stretch[-1] + 1 - first))
                if turns := dialogue.turns[part]:
                    splits[name].append(_dialogue(dialogue.id, turns, dialogue.labels[part]))
        first += len(dialogue.turns)
    return splits


def _cut(items: Sequence[T], least: int) -> dict[Split, Sequence[T]]:
    held = max(least, round(len(items) * _HELD_OUT_SHARE))
    return {
        "train": items[: -2 * held],
        "validation": items[-2 * held : -held],
        "test": items[-held:],
    }
