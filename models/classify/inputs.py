"""A passage as a classifier reads it: whose turns, in which order, and with no names."""

import re
from collections.abc import Callable
from typing import NamedTuple

from corpora.labelled.passages import Passage
from models.classify.recipe import Input

_SENTENCE_END = re.compile(r"(?<=[.!?।])\s+")
_SHORTEST_NAME = 3
_WORD = re.compile(r"\w+")


class Line(NamedTuple):
    text: str
    own: bool
    """False for the other speakers' turns, if the input is `marked`."""


class Document(NamedTuple):
    lines: list[Line]
    measures: tuple[float, ...]


def render(passage: Passage, form: Input) -> Document:
    """The target is `speaker0`, and the others are numbered as they appear."""
    names = dict.fromkeys([passage.speaker, *(turn.speaker for turn in passage.turns)])
    marks = {name: f"speaker{number}" for number, name in enumerate(names)}
    hide = _hiding(marks) if len(marks) > 1 else str
    turns = [(name, hide(text), name == passage.speaker) for name, text in passage.turns]
    if form == "speaker":
        return Document([Line(text, True) for _, text, own in turns if own], passage.measures)
    if form == "context":
        turns.sort(key=lambda turn: not turn[2])
    lines = [Line(f"{marks[name]}: {text}", own or form != "marked") for name, text, own in turns]
    return Document(lines, passage.measures)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def _hiding(marks: dict[str, str]) -> Callable[[str], str]:
    """Also inside the text: each word of a participant's name, as it is spelt there."""
    hidden: dict[str, str] = {}
    for name in sorted(marks, key=len, reverse=True):  # The shortest name with a word keeps it.
        hidden |= {word: marks[name] for word in _WORD.findall(name) if len(word) >= _SHORTEST_NAME}
    return lambda text: _WORD.sub(lambda word: hidden.get(word[0], word[0]), text)
