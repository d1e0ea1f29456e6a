"""Figures that give away a gamed overlap score."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from corpora.dialogue import Example
from corpora.words import ngrams, words


def describe(replies: Sequence[str], examples: Sequence[Example]) -> dict[str, float]:
    """Words in a reply; the share of bigrams that are distinct, and that the context holds."""
    bigrams: Counter[tuple[str, ...]] = Counter()
    copied = 0
    for reply, example in zip(replies, examples, strict=True):
        written = ngrams(words(reply), 2)
        heard = {bigram for turn in example.context for bigram in ngrams(words(turn.text), 2)}
        copied += sum(count for bigram, count in written.items() if bigram in heard)
        bigrams.update(written)
    total = max(1, bigrams.total())
    return {
        "length": fmean(len(words(reply)) for reply in replies),
        "distinct2": 100 * len(bigrams) / total,
        "copy_rate": 100 * copied / total,
    }
