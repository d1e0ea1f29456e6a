"""A classifier's guess at each main speaker's label, to anchor a model that replies."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from corpora.dialogue import Turn
from models.classify.profile import Profiler


class Prior(NamedTuple):
    labels: tuple[str, ...]
    guesses: dict[str, str]
    """For the speakers who say enough."""
    trusted: set[str]
    """The labels that were guessed from text like the classifier's own."""


@lru_cache(maxsize=4)  # A sweep checks each of its variants.
def guess(bundle: str, dialogues: tuple[tuple[Turn, ...], ...], speakers: tuple[str, ...]) -> Prior:
    profiler = Profiler(Path(bundle), "the prior")
    profiles = profiler.profiles(dialogues, speakers, evidence=False)
    guesses = {p["speaker"]: p["trait"] for p in profiles if p["trait"]}
    trusted = {guesses[p["speaker"]] for p in profiles if p["status"] == "ok"}
    return Prior(profiler.labels, guesses, trusted)
