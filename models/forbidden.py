"""Words that a reply must not contain, however they are spelt in tokens."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

from corpora.words import any_whole

_INVISIBLE = regex.compile(r"\p{Cf}")


@lru_cache(maxsize=8)
def finder(words: tuple[str, ...]) -> Callable[[str], bool]:
    """Whether a text holds one of the words or phrases whole, in any letter case."""
    pattern = any_whole(map(_plain, words))
    return lambda text: bool(pattern.search(_plain(text)))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    return " ".join(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
