"""Spoiling speakers' names in the training data, to see how much of a voice hangs on them."""

from dataclasses import replace
from random import Random
from string import ascii_uppercase

from corpora.dialogue import Corpus, Turn
from models.network import NOBODY
from models.recipe import Names

_RANDOM_LETTERS = 5


def spoiled(corpus: Corpus, settings: Names, seed: int) -> Corpus:
    """A turn has one name, whether it is the reply or part of a context."""
    if not settings.share:
        return corpus
    random, speakers = Random(seed), corpus.speakers()
    affected, partners = speakers[: settings.speakers], speakers[: max(2, settings.speakers)]

    def rename(turn: Turn) -> Turn:
        if turn.speaker not in affected or random.random() >= settings.share:
            return turn
        match settings.change:
            case "random":
                name = "".join(random.choices(ascii_uppercase, k=_RANDOM_LETTERS))
            case "drop":
                name = NOBODY
            case "swap":
                name = random.choice(
                    [other for other in partners if other != turn.speaker] or partners
                )
        return turn._replace(speaker=name)

    train = [replace(one, turns=tuple(map(rename, one.turns))) for one in corpus.splits["train"]]
    return replace(corpus, splits={**corpus.splits, "train": train}, repliers={})
