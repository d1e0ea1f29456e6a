"""A user's own labelled table: texts, or dialogues, with a label or the Big Five."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from corpora import columns, tables
from corpora.columns import BIG_FIVE, Columns, Record
from corpora.dialogue import Turn, person
from corpora.errors import Pa3Error
from corpora.labelled.passages import Attribute, Labelled, Passage

_COLUMNS = Columns(
    {
        "text": columns.TEXT,
        "speaker": ("speaker", "author", "authid", "authorid"),
        "dialogue": columns.SCENE,
        "group": ("group",),
        "label": (*columns.LABEL, "class", "agegroup"),
        **BIG_FIVE,
    },
    required=("text",),
)
_ANSWERS = dict.fromkeys(("1", "1.0", "y", "yes", "true", "high"), True)
_ANSWERS |= dict.fromkeys(("0", "0.0", "n", "no", "false", "low"), False)
_CONTEXT_TURNS = 20


class _Row(NamedTuple):
    turn: Turn
    dialogue: str
    group: str
    labels: frozenset[str] | None


def read(path: Path) -> Labelled:
    records = list(tables.turns(path, _COLUMNS))
    spoken = [record for record in records if record.get("text", "").strip()]
    attribute = _attribute(spoken, path)
    rows = [_row(record, attribute, path) for record in spoken]
    is_dialogue = len({row.dialogue for row in rows}) > len(tables.files(path))
    passages = _from_dialogues(rows) if is_dialogue else _from_texts(rows)
    # Where the label is the person's, a model could score by merely recognising them.
    personal = len({(p.speaker, p.labels) for p in passages}) == len({p.speaker for p in passages})
    if any(row.group for row in rows):
        grouped_by = "group"
    elif personal or not is_dialogue:
        grouped_by, passages = "author", [p._replace(group=p.speaker) for p in passages]
    else:
        grouped_by = "scene"
    dropped = Counter({"no text": len(records) - len(spoken)})
    dropped["no label"] = 0 if is_dialogue else len(rows) - len(passages)
    return Labelled(attribute, passages, grouped_by, +dropped)


def _attribute(records: list[Record], path: Path) -> Attribute:
    traits = [t for t in BIG_FIVE if any(record.get(t, "").strip() for record in records)]
    labels = sorted({person(record.get("label", "")) for record in records} - {""})
    if bool(traits) == bool(labels):
        problem = "both a label and traits; remove one" if traits else "no labels; add a column"
        raise Pa3Error(f"{path} has {problem}: `label`, or traits such as `openness` with 1 or 0")
    return Attribute(tuple(labels or traits), exclusive=bool(labels))


def _row(record: Record, attribute: Attribute, path: Path) -> _Row:
    text = record["text"].strip()
    # Without a name, copies of a text count as one author.
    speaker = " ".join(record.get("speaker", "").split()) or f"author of {text}"
    group = person(record.get("group", ""))
    return _Row(Turn(speaker, text), record["dialogue"], group, _labels(record, attribute, path))


def _labels(record: Record, attribute: Attribute, path: Path) -> frozenset[str] | None:
    if attribute.exclusive:
        return frozenset([label]) if (label := person(record.get("label", ""))) else None
    answers = {trait: person(record.get(trait, "")) for trait in attribute.labels}
    if not any(answers.values()):
        return None
    for trait, answer in answers.items():
        if answer not in _ANSWERS:
            where = f"{path}: {trait} is {answer[:20]!r} beside {record['text'].strip()[:40]!r}"
            raise Pa3Error(f"{where}; write 1 or 0, or yes or no")
    return frozenset(trait for trait, answer in answers.items() if _ANSWERS[answer])


def _from_texts(rows: list[_Row]) -> list[Passage]:
    named = zip(_spelt_alike(rows), rows, strict=True)
    return [Passage((t,), t.speaker, r.labels, r.group) for t, r in named if r.labels is not None]


def _from_dialogues(rows: list[_Row]) -> list[Passage]:
    """A passage for each speaker and label of a dialogue, with the others' nearby turns."""
    turns = _spelt_alike(rows)
    dialogues: defaultdict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        dialogues[row.dialogue].append(index)
    passages = []
    for name, indices in dialogues.items():
        spoken = [turns[index] for index in indices]
        said = defaultdict(list)
        for place, index in enumerate(indices):
            said[spoken[place].speaker, rows[index].labels].append(place)
        for (speaker, _), places in said.items():
            first = rows[indices[places[0]]]
            if first.labels is not None:
                seen = _with_context(spoken, places)
                passages.append(Passage(seen, speaker, first.labels, first.group or name))
    return passages


def _with_context(turns: list[Turn], own: list[int]) -> tuple[Turn, ...]:
    near = {i for place in own for i in range(place - _CONTEXT_TURNS, place + _CONTEXT_TURNS + 1)}
    others = (i for i in near if 0 <= i < len(turns) and turns[i].speaker != turns[own[0]].speaker)
    return tuple(turns[i] for i in sorted([*own, *others]))


def _spelt_alike(rows: list[_Row]) -> list[Turn]:
    first: dict[str, str] = {}
    return [Turn(first.setdefault(person(name), name), text) for (name, text), *_ in rows]
