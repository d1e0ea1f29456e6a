"""ROUGE-1, ROUGE-2 and ROUGE-L (Lin 2004)."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from corpora.words import ngrams, words


class Rouge:
    settings = "mean F1 over replies, lower case, no stemming, words of any script"

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        pairs = [(words(h), words(r)) for h, r in zip(hypotheses, references, strict=True)]
        longest = (_f1(_common_subsequence(h, r), len(h), len(r)) for h, r in pairs)
        return {
            "rouge1": 100 * fmean(_ngram_f1(h, r, 1) for h, r in pairs),
            "rouge2": 100 * fmean(_ngram_f1(h, r, 2) for h, r in pairs),
            "rougeL": 100 * fmean(longest),
        }


def rouge1_each(hypotheses: Sequence[str], references: Sequence[str]) -> list[float]:
    pairs = zip(hypotheses, references, strict=True)
    return [
        100 * _ngram_f1(words(hypothesis), words(reference), 1) for hypothesis, reference in pairs
    ]


def _f1(shared: int, written: int, expected: int) -> float:
    return 2 * shared / (written + expected) if shared else 0.0


def _ngram_f1(hypothesis: list[str], reference: list[str], n: int) -> float:
    written, expected = ngrams(hypothesis, n), ngrams(reference, n)
    return _f1((written & expected).total(), written.total(), expected.total())


def _common_subsequence(first: list[str], second: list[str]) -> int:
    """The length of the longest, with a whole row of the table in one integer (Hyyrö 2004)."""
    positions: defaultdict[str, int] = defaultdict(int)
    for index, word in enumerate(first):
        positions[word] |= 1 << index
    row = full = (1 << len(first)) - 1
    for word in second:
        matches = row & positions[word]
        row = ((row + matches) | (row - matches)) & full
    return len(first) - row.bit_count()
