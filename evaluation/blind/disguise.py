"""Hiding names from raters, also inside the text."""

from collections.abc import Sequence
from string import ascii_uppercase

import regex

from corpora.dialogue import Corpus, Turn, person
from corpora.words import any_whole
from evaluation.blind.study import Item

_WORD = regex.compile(r"[\p{L}\p{M}]{2,}")
_REGULARS = 20
_NO_NAMES = {"the", "and", "all", "both", "of", "mr", "mrs", "ms", "dr", "man", "woman", "guy"}
_HIDDEN = "[name]"


class Disguise:
    def __init__(self, corpus: Corpus, choices: Sequence[str], nicknames: Sequence[str]) -> None:
        regulars = _words(corpus.speakers()[:_REGULARS]) - _NO_NAMES
        self.names = any_whole((regulars | _words([*choices, *nicknames])) - {"contact"})

    def __call__(self, item: Item) -> Item:
        present = list(dict.fromkeys(turn.speaker for turn in item.context))
        letters = dict(zip(present, ascii_uppercase, strict=False))
        context = [Turn(letters[speaker], self._hide(text)) for speaker, text in item.context]
        return item.model_copy(update={"context": context, "reply": self._hide(item.reply)})

    def _hide(self, text: str) -> str:
        return self.names.sub(_HIDDEN, text)


def _words(names: Sequence[str]) -> set[str]:
    return {word for name in names for word in _WORD.findall(person(name))}
