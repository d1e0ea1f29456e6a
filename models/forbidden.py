"""Words that a reply must not contain, however they are spelt in tokens."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

_LETTER = r"[\p{L}\p{M}\p{N}]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_INVISIBLE = regex.compile(r"\p{Cf}")


@lru_cache(maxsize=8)
def finder(words: tuple[str, ...]) -> Callable[[str], bool]:
    """Whether a text holds one of the words or phrases whole, in any letter case."""
    patterns = [_whole(plain) for plain in map(_plain, words) if plain]
    pattern = regex.compile("|".join(patterns) or "(?!)", regex.V1)
    return lambda text: bool(pattern.search(_plain(text)))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    return " ".join(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def _whole(word: str) -> str:
    """Only an edge that is a letter of a script with spaces needs a boundary."""
    spaced = f"[{_LETTER}--{_UNSPACED}]"
    before, after = (bool(regex.match(spaced, edge, regex.V1)) for edge in (word[0], word[-1]))
    return f"(?<!{spaced})" * before + regex.escape(word) + f"(?!{spaced})" * after
