"""FriendsPersona: extracts of *Friends*, each rated for one speaker (Jiang et al. 2020)."""

import csv
import io
import re

from corpora.dialogue import Turn
from corpora.download import fetch
from corpora.errors import Pa3Error
from corpora.labelled.essays import TRAIT_COLUMNS
from corpora.labelled.passages import Attribute, Labelled, Passage
from corpora.text_files import read_text

_SOURCE = (
    "https://raw.githubusercontent.com/emorynlp/personality-detection/"
    "3ec08a58dc7c708c5dfc314b3bff8f5808786928/CSV/friends-personality.csv"
)
_SHA256 = "89c9d0785eb21570899f1d9202284aee48be1698ce89664f1283c73c4a6b7cd3"
_TURN = re.compile(r"<b>([^<]+)</b>: *(.+?)(?:<br>|$)")  # Titles and stage directions have none.


def read() -> Labelled:
    path = fetch("friendspersona", _SOURCE, _SHA256)
    try:
        passages = [_passage(row) for row in csv.DictReader(io.StringIO(read_text(path)))]
    except KeyError, TypeError, csv.Error:
        raise Pa3Error(f"{path} is not as published; fetch it again") from None
    return Labelled(Attribute(tuple(TRAIT_COLUMNS), exclusive=False), passages, grouped_by="scene")


def _passage(row: dict[str, str]) -> Passage:
    turns = tuple(Turn(name.strip(), text.strip()) for name, text in _TURN.findall(row["text"]))
    traits = frozenset(trait for trait, column in TRAIT_COLUMNS.items() if row[column] == "1")
    return Passage(turns, row["character"], traits, group=row["scene_id"])
