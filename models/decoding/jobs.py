"""What the loop is asked to write, and how far it has got."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from models.recall.trails import NO_TRAIL, Trail
from models.recipe import Decoding


def seeds(seed: int | None, count: int) -> list[int | None]:
    """The first is the seed itself, so that one sample of many is the reply it gives alone."""
    return [None if seed is None else seed + (row << 64) for row in range(count)]


@dataclass(eq=False)
class Job:
    prompt: list[int]
    label: int | None
    """The trait's position."""
    settings: Decoding
    seeds: Sequence[int | None] = (None,)
    """It gets a reply for each. A beam search gives one, whatever they are."""
    trail: Trail = NO_TRAIL
    replies: list[Draft] = field(default_factory=list)
    """Samples are here from their first token on; beams once they end, the best first."""
    done: bool = False
    """Whoever no longer wants the replies may set it, which frees their rows."""

    @property
    def rows(self) -> int:
        return self.settings.beams if self.settings.beams > 1 else len(self.seeds)

    def drafts(self) -> list[Draft]:
        """The rows that it starts with."""
        if self.settings.beams > 1:
            return [Draft(self, [])]
        self.replies = [Draft(self, [], Random(seed)) for seed in self.seeds]
        return self.replies


@dataclass(eq=False, slots=True)
class Draft:
    job: Job
    tokens: list[int]
    random: Random | None = None
    """A sample has its own random numbers, so that its batch mates cannot change it."""
    log_probability: float = 0.0
    """Of a beam."""
    ended: bool = False
    """By the model's own choice, rather than at `max_tokens`."""
