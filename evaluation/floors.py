"""Replies that take no model. A score means little until it clears theirs."""

from collections import Counter
from collections.abc import Sequence

from corpora.dialogue import Corpus, Example
from corpora.words import words

_COMMON_WORDS = 12
_MIXED_WORDS = 8  # Of each kind.


def floors(corpus: Corpus, examples: Sequence[Example]) -> dict[str, list[str]]:
    counts = Counter(word for turn in corpus.turns("train") for word in words(turn.text))
    common = [word for word, _ in counts.most_common(_COMMON_WORDS)]
    echoes = [example.context[-1].text for example in examples]
    return {
        "echo": echoes,
        "common_words": [" ".join(common)] * len(examples),
        "echo_and_common_words": [_mix(echo, common) for echo in echoes],
    }


def named_floor(corpus: Corpus, examples: Sequence[Example]) -> list[str]:
    """The speaker before last speaks next; failing one, the most talkative."""
    talkative = corpus.speakers()[0]
    return [e.context[-2].speaker if len(e.context) > 1 else talkative for e in examples]


def _mix(echo: str, common: list[str]) -> str:
    return " ".join([*words(echo)[-_MIXED_WORDS:], *common[:_MIXED_WORDS]])
