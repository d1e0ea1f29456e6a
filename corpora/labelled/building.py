"""Making a labelled corpus: scenes for annotators, then their ratings joined to those scenes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from corpora import columns, tables
from corpora.columns import Columns, Record
from corpora.dialogue import Dialogue, person
from corpora.errors import Pa3Error, suggest
from corpora.labelled import ratings, scenes
from corpora.labelled.passages import MIN_GROUPS

_SCENES = Columns(
    {
        "dialogue": columns.SCENE,
        "group": ("group",),
        "main": ("main", "mainspeaker"),
        "speaker": ("speaker",),
        "text": columns.TEXT,
    },
    required=("dialogue", "main", "speaker", "text"),
)


def scene_rows(dialogues: Sequence[Dialogue], window: int) -> Iterator[Record]:
    """A row for each turn. A `group` is a dialogue or, if they are few, scenes that overlap."""
    number = 0
    for dialogue in dialogues:
        group, reach = dialogue.id, 0
        for start, stop, main in scenes.find(dialogue.turns, window):
            if start >= reach and len(dialogues) < MIN_GROUPS:
                group = f"{dialogue.id}/{start + 1}"
            number, reach = number + 1, max(reach, stop)
            about = {"dialogue": f"scene{number}", "group": group, "main": main}
            for speaker, text in dialogue.turns[start:stop]:
                yield about | {"speaker": speaker, "text": text}


def labelled_rows(scenes_file: Path, ratings_file: Path) -> tuple[list[Record], dict[str, Any]]:
    """The scenes that are rated on every trait, with labels on the main speaker's turns."""
    rows, rated = list(tables.turns(scenes_file, _SCENES)), ratings.read(ratings_file)
    labels = {trait: ratings.median_split(given) for trait, given in rated.items()}
    known, each = dict.fromkeys(row["dialogue"] for row in rows), [set(x) for x in labels.values()]
    if unknown := set.union(*each) - known.keys():
        scene = min(unknown)
        raise Pa3Error(f"{scenes_file} has no scene {scene!r}; {suggest(scene, known, shown=3)}")
    if not (whole := set.intersection(*each)):
        raise Pa3Error(f"{ratings_file} rates no scene on all of {', '.join(rated)}")
    rows = [row for row in rows if row["dialogue"] in whole]
    for row in rows:
        if person(row.get("speaker", "")) == person(row.get("main", "")):
            row |= {trait: str(int(holds[row["dialogue"]])) for trait, holds in labels.items()}
    traits = {
        trait: {
            "share": 100 * sum(labels[trait].values()) / len(given),
            "pairwise_kappa": ratings.pairwise_kappa(given),
            "fleiss_kappa": ratings.fleiss_kappa(given),
        }
        for trait, given in rated.items()
    }
    return rows, {"scenes": len(whole), "unrated": len(known) - len(whole), "traits": traits}
