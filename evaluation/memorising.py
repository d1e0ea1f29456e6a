"""How much of the replies is copied from the training text."""

from collections.abc import Iterator, Sequence

import numpy as np

from corpora.dialogue import Corpus
from corpora.words import words

RUN = 6


class Memorised:
    settings = f"words inside a run of {RUN} that some training turn also has"

    def __init__(self, corpus: Corpus) -> None:
        runs = (run for turn in corpus.turns("train") for run in _hashed_runs(words(turn.text)))
        self._known = np.sort(np.fromiter(runs, np.int64))

    def __call__(self, replies: Sequence[str]) -> float:
        """In percent of the replies' words."""
        written, copied = [words(reply) for reply in replies], 0
        for reply in (reply for reply in written if len(reply) >= RUN):
            runs = np.fromiter(_hashed_runs(reply), np.int64)
            seen = self._known.searchsorted(runs) < self._known.searchsorted(runs, "right")
            copied += int(np.count_nonzero(np.convolve(seen, np.ones(RUN))))
        return 100 * copied / max(1, sum(map(len, written)))


def _hashed_runs(text: list[str]) -> Iterator[int]:
    return map(hash, zip(*(text[offset:] for offset in range(RUN)), strict=False))
