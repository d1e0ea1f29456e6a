"""Grouping rows into dialogues, and dialogues into training, validation and test."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, starmap
from random import Random

from corpora.dialogue import SPLITS, Dialogue, Split, Turn, person
from corpora.reading import Reading, Row

_HELD_OUT: tuple[Split, ...] = ("test", "validation")
HELD_OUT_SHARE = 0.1
_TOO_SHORT_TO_CUT = 19


def split(reading: Reading) -> tuple[dict[Split, list[Dialogue]], str]:
    """Return the dialogues of each split, and how they were chosen."""
    given = {row.dialogue: row.split for row in reading.rows}
    dialogues = group(reading.rows)
    splits = {s: [d for d in dialogues if given[d.id] == s] for s in SPLITS}
    methods = [reading.split_method] * any(splits.values())
    if rest := [dialogue for dialogue in dialogues if not given[dialogue.id]]:
        whole = _by_dialogue(rest)
        methods.append("by dialogue" if whole else "into consecutive stretches")
        for name, part in (whole or _by_stretch(rest)).items():
            splits[name] += part
    return splits, " and ".join(methods)


def group(rows: Sequence[Row]) -> list[Dialogue]:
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


def _by_dialogue(dialogues: list[Dialogue]) -> dict[Split, list[Dialogue]] | None:
    """Hold out whole dialogues, if some come near the right share. Exact copies stay together."""
    distinct = list(dict.fromkeys(d.turns for d in dialogues if len(d.turns) > 1))
    Random(0).shuffle(distinct)
    wanted = sum(map(len, distinct)) * HELD_OUT_SHARE
    spare = [turns for turns in distinct if len(turns) <= max(2 * wanted, _TOO_SHORT_TO_CUT)]
    chosen: dict[tuple[Turn, ...], Split] = {}
    for name in _HELD_OUT:
        size = 0
        while spare and (not size or size + len(spare[-1]) / 2 <= wanted):
            size += len(spare[-1])
            chosen[spare.pop()] = name
        if not size or (size < wanted / 2 and wanted > _TOO_SHORT_TO_CUT):
            return None
    if len(chosen) == len(distinct):
        return None
    return {s: [d for d in dialogues if chosen.get(d.turns, "train") == s] for s in SPLITS}


def _by_stretch(dialogues: list[Dialogue]) -> dict[Split, list[Dialogue]]:
    """Hold out the last turns of each dialogue. No context reaches across a cut."""
    splits: dict[Split, list[Dialogue]] = {name: [] for name in SPLITS}
    for dialogue in dialogues:
        size = len(dialogue.turns)
        held = max(2, round(size * HELD_OUT_SHARE)) if size >= 2 * len(SPLITS) else 0
        cuts = pairwise((0, size - 2 * held, size - held, size))
        for name, part in zip(SPLITS, starmap(slice, cuts), strict=True):
            if turns := dialogue.turns[part]:
                splits[name].append(_dialogue(dialogue.id, turns, dialogue.labels[part]))
    return splits
