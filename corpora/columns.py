"""Finding the columns that a reader needs among a table's header or a record's keys."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from corpora.errors import Pa3Error

Record = dict[str, str]
"""A row's cells, in the columns that were found."""


class Columns(NamedTuple):
    names: Mapping[str, tuple[str, ...]]
    """The accepted names of each column, the preferred one first."""
    required: tuple[str, ...]
    skipped_if_nested: tuple[str, ...] = ()
    """Optional columns that a JSON line lacks if it holds an array or object there."""

    def locate(self, header: Sequence[str]) -> dict[str, int]:
        """Give the position of each column found, whatever its case, spacing or order."""
        names = [re.sub(r"[\W_]", "", name).casefold() for name in header]
        positions = {}
        for column, spellings in self.names.items():
            if name := next((name for name in spellings if name in names), None):
                if names.count(name) > 1:
                    raise Pa3Error(f"two columns are named {name!r}; rename one")
                positions[column] = names.index(name)
        return positions

    def missing(self, header: Sequence[str]) -> str:
        """Name the required columns that a header lacks; empty if it has them all."""
        found = self.locate(header)
        return " or ".join(repr(column) for column in self.required if column not in found)


TEXT = ("text", "utterance")
_PERSON = ("speaker", "author", "auth", "user", "participant")
SPEAKER = (*(word + end for word in _PERSON for end in ("", "id", "name")), "name")
DIALOGUE = ("dialogue", "dialog", "dialogueid", "dialogid", "conversation", "conversationid")
SCENE = (*DIALOGUE, "scene", "sceneid")
LABEL = ("label", "trait", "emotion")
BIG_FIVE = {
    "openness": ("openness", "opn", "copn"),
    "conscientiousness": ("conscientiousness", "con", "ccon"),
    "extraversion": ("extraversion", "extroversion", "ext", "cext"),
    "agreeableness": ("agreeableness", "agr", "cagr"),
    "neuroticism": ("neuroticism", "neu", "cneu"),
}
