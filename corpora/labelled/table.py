"""A user's own labelled table: texts, or dialogues, with a label or the Big Five."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corpora import columns, tables
from corpora.columns import BIG_FIVE, Columns, Record
from corpora.dialogue import Turn, person
from corpora.errors import Pa3Error
from corpora.labelled.grouping import Ties, grouped
from corpora.labelled.passages import Attribute, Labelled, Passage

_COLUMNS = Columns(
    {
        "text": columns.TEXT,
        "speaker": columns.SPEAKER,
        "dialogue": columns.SCENE,
        "group": ("group",),
        "label": (*columns.LABEL, "class", "agegroup"),
        **BIG_FIVE,
    },
    required=("text",),
)
_ANSWERS = dict.fromkeys(("1", "1.0", "y", "yes", "true", "high"), True)
_ANSWERS |= dict.fromkeys(("0", "0.0", "n", "no", "false", "low"), False)
_MISSING = ("", "n/a", "#n/a", "nan", "null")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")
_CONTEXT_TURNS = 20


class _Row(NamedTuple):
    turn: Turn
    ties: Ties
    labels: frozenset[str] | None


def read(path: Path) -> Labelled:
    records = list(tables.turns(path, _COLUMNS))
    spoken = [record for record in records if record.get("text", "").strip()]
    _spell_labels_alike(spoken, path)
    attribute = _attribute(spoken, path)
    has_scenes = len({record["dialogue"] for record in spoken}) > len(tables.files(path))
    rows = list(_rows(spoken, attribute, has_scenes, path))
    dropped = Counter({"no text": len(records) - len(spoken)})
    if has_speakers := any(row.turn.speaker for row in rows):
        for row in (row for row in rows if not row.turn.speaker and row.labels is not None):
            where = f"{path}: no speaker beside {row.turn.text[:40]!r}"
            raise Pa3Error(f"{where}; name one in every labelled row, so that folds can part them")
    if has_scenes and has_speakers:
        dropped["no speaker"] = sum(not row.turn.speaker for row in rows)
        found = list(_from_dialogues([row for row in rows if row.turn.speaker]))
    else:
        found = [((row.turn,), row) for row in rows if row.labels is not None]
        dropped["no label"] = len(rows) - len(found)
    passages = [Passage(turns, row.turn.speaker, row.labels or frozenset()) for turns, row in found]
    return Labelled(attribute, *grouped(passages, [row.ties for _, row in found]), +dropped)


def _spell_labels_alike(records: list[Record], path: Path) -> None:
    """`Yes` and `TRUE` are one label if all labels are such, and so are `2` and `2.0`."""
    typed = dict.fromkeys(record.get("label", "") for record in records)
    labels = {cell: label for cell in typed if (label := person(cell)) not in _MISSING}
    if "na" in labels.values():
        raise Pa3Error(f"{path} has the label NA; leave a missing one empty, or spell this one out")
    labels = {c: n[1] if (n := _WHOLE_NUMBER.fullmatch(x)) else x for c, x in labels.items()}
    if all(label in _ANSWERS for label in labels.values()):
        first: dict[bool, str] = {}
        labels = {cell: first.setdefault(_ANSWERS[label], label) for cell, label in labels.items()}
    for record in records:
        record["label"] = labels.get(record.get("label", ""), "")


def _attribute(records: list[Record], path: Path) -> Attribute:
    traits = [t for t in BIG_FIVE if any(record.get(t, "").strip() for record in records)]
    labels = sorted({record["label"] for record in records} - {""})
    if bool(traits) == bool(labels):
        problem = "both a label and traits; remove one" if traits else "no labels; add a column"
        raise Pa3Error(f"{path} has {problem}: `label`, or traits such as `openness` with 1 or 0")
    return Attribute(tuple(labels or traits), exclusive=bool(labels))


def _rows(
    records: list[Record], attribute: Attribute, has_scenes: bool, path: Path
) -> Iterator[_Row]:
    """Each speaker goes by the first spelling of their name."""
    spelling: dict[str, str] = {}
    for record in records:
        name = " ".join(record.get("speaker", "").split())
        turn = Turn(spelling.setdefault(person(name), name), record["text"].strip())
        ties = Ties(turn.speaker, record["dialogue"] * has_scenes, person(record.get("group", "")))
        yield _Row(turn, ties, _labels(record, attribute, path))


def _labels(record: Record, attribute: Attribute, path: Path) -> frozenset[str] | None:
    if attribute.exclusive:
        return frozenset([record["label"]]) if record["label"] else None
    answers = {trait: person(record.get(trait, "")) for trait in attribute.labels}
    if not any(answers.values()):
        return None
    for trait, answer in answers.items():
        if answer not in _ANSWERS:
            where = f"{path}: {trait} is {answer[:20]!r} beside {record['text'].strip()[:40]!r}"
            raise Pa3Error(f"{where}; write 1 or 0, or yes or no")
    return frozenset(trait for trait, answer in answers.items() if _ANSWERS[answer])


def _from_dialogues(rows: list[_Row]) -> Iterator[tuple[tuple[Turn, ...], _Row]]:
    """For each speaker and label of a dialogue: those turns among the others', and the first."""
    dialogues = defaultdict[str, list[_Row]](list)
    for row in rows:
        dialogues[row.ties.scene].append(row)
    for dialogue in dialogues.values():
        turns, said = [row.turn for row in dialogue], defaultdict(list)
        for place, row in enumerate(dialogue):
            if row.labels is not None:
                said[row.turn.speaker, row.labels].append(place)
        for places in said.values():
            yield _with_context(turns, places), dialogue[places[0]]


def _with_context(turns: list[Turn], own: list[int]) -> tuple[Turn, ...]:
    near = {i for place in own for i in range(place - _CONTEXT_TURNS, place + _CONTEXT_TURNS + 1)}
    others = (i for i in near if 0 <= i < len(turns) and turns[i].speaker != turns[own[0]].speaker)
    return tuple(turns[i] for i in sorted([*own, *others]))
