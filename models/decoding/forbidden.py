"""Words that a reply must not contain, however they are spelt in tokens."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

from corpora.words import any_whole
from models.decoding.jobs import Draft
from models.vocabulary import Vocabulary

MAX_REFUSALS = 100
"""In a row. After that, the reply ends."""
_INVISIBLE = regex.compile(r"\p{Cf}")


def completes(draft: Draft, token: int, vocabulary: Vocabulary) -> bool:
    if not (words := draft.job.settings.never_say) or token == vocabulary.end:
        return False
    return finder(words)(vocabulary.decode([*draft.tokens, token]))


@lru_cache(maxsize=8)
def finder(words: tuple[str, ...]) -> Callable[[str], bool]:
    """Whether a text holds one of the words or phrases whole, in any letter case."""
    pattern = any_whole(map(_plain, words))
    return lambda text: bool(pattern.search(_plain(text)))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    return " ".join(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
