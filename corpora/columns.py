"""Finding the speaker, text, dialogue and label among a table's columns or a record's keys."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corpora.errors import Pa3Error

# The accepted names of each column, the preferred one first.
_NAMES = {
    "speaker": ("speaker",),
    "text": ("text", "utterance"),
    "dialogue": ("dialogue", "dialog", "dialogueid", "dialogid", "conversation", "conversationid"),
    "label": ("label", "trait", "emotion"),
}
REQUIRED = ("speaker", "text")


class Record(NamedTuple):
    """A row of a user's table. An empty `dialogue` continues the one before."""

    speaker: str
    text: str
    dialogue: str = ""
    label: str = ""


def locate(header: Sequence[str]) -> dict[str, int]:
    """Give the position of each column found, whatever its case, spacing or order."""
    names = [re.sub(r"[\W_]", "", name).casefold() for name in header]
    positions = {}
    for column, spellings in _NAMES.items():
        if name := next((name for name in spellings if name in names), None):
            if names.count(name) > 1:
                raise Pa3Error(f"two columns are named {name!r}; rename one")
            positions[column] = names.index(name)
    return positions


def missing(header: Sequence[str]) -> str:
    """Name the required columns that a header lacks; empty if it has them all."""
    found = locate(header)
    return " or ".join(repr(column) for column in REQUIRED if column not in found)
