"""Requests and replies. Python and HTTP share these fields and checks."""

from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict

from pydantic import Field, StringConstraints

from corpora.dialogue import Example, Turn, person
from corpora.errors import Pa3Error, suggest
from corpora.settings import Settings
from models.card import Card
from models.checking import validate
from models.recipe import Decoding, Preset, Seed
from models.traits import LATENT

MAX_TURNS = 1000
MAX_TEXT_CHARACTERS = 20_000
MAX_CANDIDATES = 64

Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Message(Settings):
    speaker: Label
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_CHARACTERS)]


class PersonalityRequest(Settings):
    turns: list[Message] = Field(min_length=1, max_length=MAX_TURNS)
    speaker: Label | None = None
    """By default, whoever is likeliest to speak next."""


class RespondRequest(PersonalityRequest):
    trait: Label | None = None
    seed: Seed | None = None
    preset: Preset | None = None
    temperature: float | None = None
    beams: int | None = None
    min_tokens: int | None = None
    max_tokens: int | None = None
    steer: Label | None = None
    """A label of a classifier, which then picks one of `candidates` replies."""
    candidates: int = Field(16, ge=1, le=MAX_CANDIDATES)


class Guess(TypedDict):
    speaker: str
    trait: str | None
    traits: dict[str, float]
    model: str


class Profile(Guess):
    """A classifier's reading of one speaker."""

    status: Literal["ok", "not enough text", "unlike the training text"]
    exclusive: bool
    """Whether `traits` sum to one. Otherwise each is a yes or no of its own."""
    words: int
    words_needed: int
    evidence: dict[str, dict[str, list[str]]]
    """For each label, the lines that weigh most `for` and `against` it."""
    accuracy: float | None
    majority: float
    protocol: str


class Personality(Guess):
    profiles: NotRequired[list[Profile]]
    """From each classifier that was loaded beside the model."""


class Reply(Personality):
    text: str


class Task(NamedTuple):
    """A request that has been checked against a model."""

    example: Example
    trait: str | None
    decoding: Decoding
    seed: int | None
    candidates: int = 1

    def personality(self, traits: dict[str, float], model: str) -> Personality:
        """The trait that was asked for, or else the likeliest."""
        trait = self.trait or max(traits, key=traits.__getitem__, default=None)
        return {"speaker": self.example.speaker, "trait": trait, "traits": traits, "model": model}


def check(request: PersonalityRequest, card: Card) -> Task:
    known = {person(speaker): speaker for speaker in card.speakers}
    turns = [Turn(known.get(person(t.speaker), t.speaker), t.text) for t in request.turns]
    speaker = find_speaker(request.speaker or card.next_speaker(turns), card.speakers)
    example = Example(tuple(turns[-card.recipe.context.turns :]), speaker, reply="")
    task = Task(example, None, card.recipe.decoding, None)
    if isinstance(request, RespondRequest):
        trait = request.trait and find_trait(request.trait, card.traits.labels)
        if request.steer and request.preset == "best":
            raise Pa3Error("`steer` and the preset `best` both choose a reply; give one of them")
        decoding = _decoding(request, card.recipe.decoding.under("fast" if request.steer else None))
        if request.steer and (decoding.beams > 1 or not decoding.temperature):
            raise Pa3Error(
                "`steer` chooses among sampled replies, so it needs a temperature above 0, "
                "and one beam"
            )
        candidates = request.candidates if request.steer else 1
        task = Task(example._replace(label=trait or ""), trait, decoding, request.seed, candidates)
    if card.recipe.role == "oracle" and not task.trait:
        raise Pa3Error(f"this model must be given a `trait`; {suggest('', card.traits.labels)}")
    return task


def find_speaker(name: str, speakers: list[str]) -> str:
    if found := next((speaker for speaker in speakers if person(speaker) == person(name)), None):
        return found
    raise Pa3Error(f"unknown speaker {name!r}; {suggest(name, speakers)}")


def find_trait(name: str, labels: list[str]) -> str:
    if not labels:
        raise Pa3Error("this model uses no trait; leave `trait` out")
    for label in labels:
        if name.lower() in (label, label.removeprefix(LATENT)):
            return label
    raise Pa3Error(f"unknown trait {name!r}; {suggest(name, labels)}")


def _decoding(request: RespondRequest, defaults: Decoding) -> Decoding:
    asked = request.model_dump(include=set(Decoding.model_fields), exclude_none=True)
    # A default length gives way to the one that was asked for.
    lengths = {
        "min_tokens": min(
            defaults.min_tokens, max(0, asked.get("max_tokens", defaults.min_tokens))
        ),
        "max_tokens": max(defaults.max_tokens, asked.get("min_tokens", 0)),
    }
    return validate(Decoding, defaults.model_dump() | lengths | asked)
