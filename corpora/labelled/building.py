"""Making a labelled corpus: scenes for annotators, then their ratings joined to those scenes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from corpora import columns, tables
from corpora.columns import Columns, Record
from corpora.dialogue import Dialogue, person
from corpora.errors import Pa3Error, suggest
from corpora.labelled import ratings, scenes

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


def scene_rows(dialogues: Iterable[Dialogue], window: int) -> Iterator[Record]:
    """A row for each turn. Scenes of one dialogue overlap, so they share a `group`."""
    found = ((d, scene) for d in dialogues for scene in scenes.find(d.turns, window))
    for number, (dialogue, (start, stop, main)) in enumerate(found, start=1):
        for speaker, text in dialogue.turns[start:stop]:
            about = {"dialogue": f"scene{number}", "group": dialogue.id, "main": main}
            yield about | {"speaker": speaker, "text": text}


def labelled_rows(scenes_file: Path, ratings_file: Path) -> tuple[list[Record], dict[str, Any]]:
    """The scenes that are rated on every trait, with labels on the main speaker's turns."""
    rows, rated = list(tables.turns(scenes_file, _SCENES)), ratings.read(ratings_file)
    labels = {trait: ratings.median_split(given) for trait, given in rated.items()}
    known, each = dict.fromkeys(row["dialogue"] for row in rows), [set(x) for x in labels.values()]
    if unknown := set.union(*each) - known.keys():
        scene = min(unknown)
        raise Pa3Error(f"{scenes_file} has no scene {scene!r}; {suggest(scene, known, shown=3)}")
    whole = set.intersection(*each)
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
