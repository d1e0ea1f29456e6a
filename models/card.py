"""A bundle's `bundle.json`: everything about a model but its weights and tokenisers."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from corpora.errors import Pa3Error
from models.next_speaker import NextSpeaker
from models.recipe import Recipe
from models.traits import Traits

CARD_FILE = "bundle.json"
FORMAT = 1


class Card(BaseModel):
    format: int = FORMAT
    recipe: Recipe
    data_fingerprint: str
    traits: Traits
    next_speaker: NextSpeaker
    architectures: dict[str, dict[str, Any]]
    """Of the `response` and `personality` networks."""

    @property
    def speakers(self) -> list[str]:
        return list(self.next_speaker.turns)

    @classmethod
    def load(cls, bundle: Path) -> Self:
        path = bundle / CARD_FILE
        if not path.is_file():
            raise Pa3Error(f"{bundle} is not a bundle: it has no {CARD_FILE}")
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] > FORMAT:
                raise Pa3Error(f"{bundle} has format {fields['format']}; upgrade pa3 to open it")
            return cls.model_validate(fields)
        except (ValueError, KeyError, TypeError, ValidationError):
            raise Pa3Error(f"{path} is damaged") from None

    def save(self, bundle: Path) -> None:
        (bundle / CARD_FILE).write_text(self.model_dump_json(indent=2), encoding="utf-8")
