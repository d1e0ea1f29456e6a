"""What a classifier makes of a speaker, from all that they say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from corpora.dialogue import Turn
from corpora.errors import Pa3Error
from corpora.labelled.passages import Passage, monologue
from models.classify import outputs
from models.classify.classifier import Classifier
from models.classify.inputs import sentences
from models.messages import Profile

MAX_WORDS = 5000
"""Of one speaker. More are sampled evenly."""
_CONTEXT_TURNS = 3
_LINES_SHOWN = 3
_LONG_TURN_WORDS = 40


class Profiler:
    def __init__(self, folder: Path, name: str) -> None:
        self.name, self.classifier = name, Classifier.load(folder)
        self.card = self.classifier.card
        self.labels, self.exclusive = self.card.attribute
        if not self.card.recipe.reads_new_text:
            raise Pa3Error(f"{name} needs Mairesse's features, so it cannot read new text")

    def profiles(
        self, dialogues: Iterable[Sequence[Turn]], speakers: Sequence[str], evidence: bool = True
    ) -> list[Profile]:
        places: defaultdict[str, list[tuple[Sequence[Turn], int]]] = defaultdict(list)
        for turns in dialogues:
            for index, turn in enumerate(turns):
                places[turn.speaker].append((turns, index))
        return [self._profile(speaker, places[speaker], evidence) for speaker in speakers]

    def preference(self, replies: Sequence[str], label: str) -> np.ndarray:
        """-> [replies] the probability that each has the label"""
        logits = self.classifier.logits([monologue("", reply, frozenset()) for reply in replies])
        return outputs.probabilities(logits, self.exclusive)[:, self.labels.index(label)]

    def _profile(
        self, speaker: str, places: list[tuple[Sequence[Turn], int]], evidence: bool
    ) -> Profile:
        card, words = self.card, sum(len(turns[i].text.split()) for turns, i in places)
        profile = Profile(
            speaker=speaker,
            trait=None,
            traits={},
            model=self.name,
            status="not enough text",
            exclusive=self.exclusive,
            words=words,
            words_needed=card.text.fewest_words,
            evidence={},
            accuracy=card.accuracy,
            majority=card.majority,
            protocol=card.protocol,
        )
        if words < card.text.fewest_words:
            return profile
        parts = list(self._parts(speaker, places, words))
        parts = _evenly(parts, round(len(parts) * MAX_WORDS / words))
        logits = self.classifier.logits(parts).mean(0)
        chances = outputs.probabilities(logits, self.exclusive).tolist()
        profile["traits"] = dict(zip(self.labels, chances, strict=True))
        base = np.array(card.stack.base)
        profile["trait"] = self.labels[int(outputs.dominant(logits, base, self.exclusive))]
        is_like = card.text.is_like(parts, self.classifier.known_words)
        profile["status"] = "ok" if is_like else "unlike the training text"
        profile["evidence"] = self._evidence(parts) if evidence else {}
        return profile

    def _parts(
        self, speaker: str, places: list[tuple[Sequence[Turn], int]], words: int
    ) -> Iterator[Passage]:
        """About as long as its training texts, for which its probabilities are calibrated."""
        size = words / max(1, round(words / max(1, self.card.text.typical_words)))
        part: list[Turn] = []
        said, due = 0, size
        for turns, index in places:
            part += _heard_before(turns, index)
            for line in _lines(turns[index].text):
                part.append(Turn(speaker, line))
                said += len(line.split())
                if said >= min(due - 0.5, words):
                    yield Passage(tuple(part), speaker)
                    part, due = [], max(due, said - size / 2) + size

    def _evidence(self, parts: list[Passage]) -> dict[str, dict[str, list[str]]]:
        """Each line is read alone, and counts for more the longer it is."""
        lines = list({text: 0 for p in parts for name, text in p.turns if name == p.speaker})
        logits = self.classifier.logits([monologue("", line, frozenset()) for line in lines])
        lengths = np.sqrt([len(line.split()) for line in lines])
        pulls = (logits - self.card.stack.base) * lengths[:, None]

        def strongest(pull: np.ndarray) -> list[str]:
            return [lines[i] for i in np.argsort(-pull)[:_LINES_SHOWN] if pull[i] > 0]

        return {
            label: {"for": strongest(pull), "against": strongest(-pull)}
            for label, pull in zip(self.labels, pulls.T, strict=True)
        }


def _heard_before(turns: Sequence[Turn], index: int) -> Sequence[Turn]:
    start = index
    while (
        start > max(0, index - _CONTEXT_TURNS) and turns[start - 1].speaker != turns[index].speaker
    ):
        start -= 1
    return turns[start:index]


def _lines(text: str) -> Iterator[str]:
    """A long turn goes by sentences, and an endless sentence by stretches."""
    for sentence in sentences(text) if len(text.split()) > _LONG_TURN_WORDS else [text]:
        words = sentence.split()
        for start in range(0, len(words), 2 * _LONG_TURN_WORDS):
            yield " ".join(words[start : start + 2 * _LONG_TURN_WORDS])


def _evenly[T](items: list[T], count: int) -> list[T]:
    count = min(max(1, count), len(items))
    return [items[index * len(items) // count] for index in range(count)]
