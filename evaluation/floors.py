"""Replies that take no model. A score means little until it clears theirs."""

from collections import Counter
from collections.abc import Sequence

from corpora.dialogue import Corpus, Example
from evaluation.words import words

_WORDS = 12


def floors(corpus: Corpus, examples: Sequence[Example]) -> dict[str, list[str]]:
    counts = Counter(word for turn in corpus.turns("train") for word in words(turn.text))
    common = [word for word, _ in counts.most_common(_WORDS)]
    echoes = [example.context[-1].text for example in examples]
    return {
        "echo": echoes,
        "common_words": [" ".join(common)] * len(examples),
        "echo_and_common_words": [_mix(echo, common) for echo in echoes],
    }


def _mix(echo: str, common: list[str]) -> str:
    return " ".join([*words(echo)[:_WORDS], *common[: _WORDS // 2]])
