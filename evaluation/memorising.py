"""How much of the replies is copied from the training text."""

from collections.abc import Iterator, Sequence

from corpora.dialogue import Corpus
from corpora.words import words

RUN = 6
SETTINGS = f"words inside a run of {RUN} that some training turn also has"


def memorised(replies: Sequence[str], corpus: Corpus) -> float:
    """In percent of the replies' words."""
    written = [words(reply) for reply in replies]
    wanted = {run for reply in written for run in _runs(reply)}
    turns = corpus.turns("train") if wanted else ()
    seen = {run for turn in turns for run in wanted.intersection(_runs(words(turn.text)))}
    copied = 0
    for reply in written:
        starts = [start for start, run in enumerate(_runs(reply)) if run in seen]
        copied += len({start + offset for start in starts for offset in range(RUN)})
    return 100 * copied / max(1, sum(map(len, written)))


def _runs(text: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(text[offset:] for offset in range(RUN)), strict=False)
