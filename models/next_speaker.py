"""Who speaks next: a softmax over candidates, scored by turn-taking and by who was just named."""

import math
from collections.abc import Sequence
from itertools import islice

from pydantic import BaseModel

from corpora.dialogue import Turn

WINDOW = 6
"""The turns that it reads."""
_REGULARS = 8  # Candidates even when they have not spoken lately.


class NextSpeaker(BaseModel):
    turns: dict[str, int]
    """How often each training speaker speaks, the most talkative first."""
    follows: dict[str, dict[str, int]]
    """For each speaker, how often each other one comes next."""
    weights: list[float] = []

    def __call__(self, turns: Sequence[Turn]) -> str:
        """One of the training speakers."""
        recent = turns[-WINDOW:]

        def score(name: str) -> float:
            return sum(
                w * x for w, x in zip(self.weights, self.features(recent, name), strict=True)
            )

        return max(self.candidates(recent), key=score)

    def candidates(self, recent: Sequence[Turn]) -> list[str]:
        present = [turn.speaker for turn in recent if turn.speaker in self.turns]
        return list(dict.fromkeys([*islice(self.turns, _REGULARS), *present]))

    def features(self, recent: Sequence[Turn], name: str) -> list[float]:
        spoke = [float(turn.speaker == name) for turn in reversed(recent)]
        last = recent[-1]
        return [
            *spoke,
            *[0.0] * (WINDOW - len(spoke)),
            max(spoke),
            float(name.casefold() in last.text.casefold()),
            math.log(self.turns[name]),
            math.log(2 + self.follows.get(last.speaker, {}).get(name, 0)),
        ]
