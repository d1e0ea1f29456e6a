"""A bundle's `bundle.json`: everything about a model but its weights and tokenisers."""

import json
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ValidationError, model_validator

from corpora.errors import Pa3Error
from models.catalog import BACKBONES, DEFAULT_CHECKPOINTS
from models.next_speaker import NextSpeaker
from models.recipe import Recipe
from models.traits import Traits

CARD_FILE = "bundle.json"
FORMAT = 3
_KINDS = {"respond": "a model that replies", "classify": "a classifier"}


def migrated(recipe: dict[str, Any], stored_format: int) -> dict[str, Any]:
    """A stored recipe or sweep, with the settings that held before they had a name."""
    if recipe.get("task") == "classify":
        return recipe
    if stored_format < 2:
        recipe = recipe | {"prepare": {"mask": False}}
    if stored_format < 3:
        recipe = recipe | {"decoding": recipe["decoding"] | {"true_lengths": False}}
    if stored_format < 3 and _names_pretrained(recipe):
        recipe = recipe | {"backbone": recipe["backbone"] | {"trim": False}}
    return recipe


def _names_pretrained(recipe: dict[str, Any]) -> bool:
    """A sweep may do so in any of its rows or searched values."""
    places = json.dumps([recipe["backbone"]["kind"], recipe.get("grid"), recipe.get("search")])
    return any(f'"{kind}"' in places for kind in BACKBONES.keys() & DEFAULT_CHECKPOINTS)


def task_of(bundle: Path) -> str:
    path = bundle / CARD_FILE
    if not path.is_file():
        raise Pa3Error(f"{bundle} is not a bundle: it has no {CARD_FILE}")
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise Pa3Error(f"{bundle} has format {fields['format']}; upgrade pa3 to open it")
        return "classify" if fields["recipe"].get("task") == "classify" else "respond"
    except ValueError, KeyError, TypeError, AttributeError:
        raise Pa3Error(f"{path} is damaged") from None


class AnyCard(BaseModel):
    task: ClassVar[str]

    format: int = FORMAT
    data_fingerprint: str

    @classmethod
    def load(cls, bundle: Path) -> Self:
        if (task := task_of(bundle)) != cls.task:
            raise Pa3Error(f"{bundle} is {_KINDS[task]}, but this needs {_KINDS[cls.task]}")
        try:
            return cls.model_validate_json((bundle / CARD_FILE).read_bytes())
        except ValidationError:
            raise Pa3Error(f"{bundle / CARD_FILE} is damaged") from None

    def save(self, bundle: Path) -> None:
        (bundle / CARD_FILE).write_text(self.model_dump_json(indent=2), encoding="utf-8")


class Card(AnyCard):
    task: ClassVar[str] = "respond"

    recipe: Recipe
    traits: Traits
    next_speaker: NextSpeaker
    architectures: dict[str, dict[str, Any]]
    """Of the `response` and `personality` networks."""
    witnesses: list[str] = []
    """Digests of a few training dialogues, by which a later fit knows them again."""
    trained_until: int | None = None
    """The time of the newest message that it has learned, if messages had times."""

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, fields: Any) -> Any:
        if (stored := fields.get("format", FORMAT)) < FORMAT:
            return fields | {"format": FORMAT, "recipe": migrated(fields["recipe"], stored)}
        return fields

    @property
    def speakers(self) -> list[str]:
        return list(self.next_speaker.turns)
