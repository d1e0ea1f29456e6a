"""Words and n-grams in any script."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

# Marks belong to their word: Devanagari writes its vowels with them.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_SPACED_LETTER = (
    r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def ngrams(tokens: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[start:] for start in range(n)), strict=False))


def any_whole(phrases: Iterable[str]) -> regex.Pattern[str]:
    """Finds them in any letter case, and inside a longer word only in scripts without spaces."""

    def whole(phrase: str) -> str:
        before, after = (bool(regex.match(_SPACED_LETTER, phrase[i], regex.V1)) for i in (0, -1))
        edges = f"(?<!{_SPACED_LETTER})" * before, f"(?!{_SPACED_LETTER})" * after
        return regex.escape(phrase).join(edges)

    patterns = map(whole, sorted(filter(None, phrases), key=len, reverse=True))
    return regex.compile("|".join(patterns) or "(?!)", regex.V1 | regex.IGNORECASE)
