"""Grouping rows into dialogues, and dialogues into training, validation and test."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from corpora.dialogue import SPLITS, Dialogue, Split, Turn
from corpora.reading import Row

T = TypeVar("T")
_HELD_OUT_SHARE = 0.1


def split(rows: Sequence[Row]) -> tuple[dict[Split, list[Dialogue]], str]:
    """Return the dialogues of each split, and how they were chosen."""
    dialogues = _group(rows)
    if rows[0].split:
        given = {row.dialogue: row.split for row in rows}
        return {s: [d for d in dialogues if given[d.id] == s] for s in SPLITS}, "as published"
    if len({dialogue.turns for dialogue in dialogues if len(dialogue.turns) > 1}) >= len(SPLITS):
        return _by_dialogue(dialogues), "by dialogue"
    return _by_stretch(dialogues), "into consecutive stretches"


def _group(rows: Sequence[Row]) -> list[Dialogue]:
    # Names that differ only in case are one person, under the commonest spelling.
    spelling: dict[str, str] = {}
    for name, _ in Counter(row.speaker for row in rows).most_common():
        spelling.setdefault(name.casefold(), name)
    turns = defaultdict(list)
    for row in rows:
        turns[row.dialogue].append(Turn(spelling[row.speaker.casefold()], row.text))
    return [Dialogue(name, tuple(spoken)) for name, spoken in turns.items()]


def _by_dialogue(dialogues: list[Dialogue]) -> dict[Split, list[Dialogue]]:
    """Hold out whole dialogues. Exact copies stay together, so none is tested on itself."""
    distinct = list(dict.fromkeys(d.turns for d in dialogues if len(d.turns) > 1))
    Random(0).shuffle(distinct)
    chosen = {turns: name for name, part in _cut(distinct, least=1).items() for turns in part}
    return {s: [d for d in dialogues if chosen.get(d.turns, "train") == s] for s in SPLITS}


def _by_stretch(dialogues: list[Dialogue]) -> dict[Split, list[Dialogue]]:
    """Hold out the last turns. No context reaches across a cut."""
    turns = [(dialogue.id, turn) for dialogue in dialogues for turn in dialogue.turns]
    return {
        name: _group([Row(dialogue, *turn, name) for dialogue, turn in part])
        for name, part in _cut(turns, least=2).items()
    }


def _cut(items: list[T], least: int) -> dict[Split, list[T]]:
    held = max(least, round(len(items) * _HELD_OUT_SHARE))
    return {
        "train": items[: -2 * held],
        "validation": items[-2 * held : -held],
        "test": items[-held:],
    }
