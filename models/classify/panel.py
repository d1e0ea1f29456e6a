"""The classifiers that answer requests, on their own or beside a model that replies."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from corpora.dialogue import Turn, find_speakers, person
from corpora.errors import Pa3Error, suggest
from models.checking import validate
from models.lineup import Named
from models.messages import PersonalityRequest, Profile

if TYPE_CHECKING:
    from models.classify.profile import Profiler


class Panel:
    def __init__(self, bundles: Sequence[Named]) -> None:
        self.profilers = [_load(*bundle) for bundle in bundles]
        self.traits = list(dict.fromkeys(t for one in self.profilers for t in one.labels))

    def personality(
        self, turns: Iterable[Mapping[str, str]], speaker: str | None = None
    ) -> dict[str, object]:
        request = validate(PersonalityRequest, {"turns": turns, "speaker": speaker})
        return first_of(self.profiles(request, subject(request)))

    def profiles(self, request: PersonalityRequest, speaker: str) -> list[Profile]:
        names = {person(speaker): speaker}
        turns = [
            Turn(names.setdefault(person(t.speaker), t.speaker), t.text) for t in request.turns
        ]
        return [one.profiles([turns], [speaker])[0] for one in self.profilers]

    def choose(self, candidates: Sequence[str], steer: str | None) -> str:
        """The reply that most has the label, to the first classifier that knows it."""
        if steer is None:
            return candidates[0]
        label = find_label(steer, self.traits)
        profiler = next(one for one in self.profilers if label in one.labels)
        return candidates[int(profiler.preference(candidates, label).argmax())]


def subject(request: PersonalityRequest) -> str:
    """Whom classifiers on their own are asked about. By default, whoever spoke last."""
    turns = [Turn(turn.speaker, turn.text) for turn in request.turns]
    return find_speakers([turns], [request.speaker or turns[-1].speaker])[0]


def first_of(profiles: list[Profile]) -> dict[str, object]:
    return {**profiles[0], "profiles": profiles}


def find_label(name: str, labels: Sequence[str]) -> str:
    if not labels:
        raise Pa3Error("`steer` needs a classifier to be loaded beside the model")
    if person(name) not in labels:
        raise Pa3Error(f"no classifier has the label {name!r}; {suggest(name, labels)}")
    return person(name)


def _load(folder: Path, name: str) -> Profiler:
    from models.classify.profile import Profiler

    return Profiler(folder, name)
