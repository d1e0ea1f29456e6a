"""The labels that a fit chooses between, what they may be called, and who gets which."""

import json
import zlib
from typing import Self

from pydantic import BaseModel

from corpora.dialogue import SPLITS, Corpus, Example, person
from corpora.errors import Pa3Error, suggest
from models.attributes import BIG_FIVE, define
from models.recipe import MAX_LABELS, Personality, Recipe

LATENT = "latent-"
"""Marks a label that nothing ties to its name."""
OTHER = "other"
_SPEAKER_LABELS = 15


class Traits(BaseModel):
    definitions: dict[str, str] = {}
    """Each label's name and definition. Empty if the model uses no trait."""
    anchors: dict[str, str] = {}
    """The speakers whose label is known."""

    @classmethod
    def of(cls, recipe: Recipe, corpus: Corpus) -> Self:
        settings = recipe.personality
        known, anchors = settings.labels or BIG_FIVE, _anchors(corpus, settings)
        if not recipe.uses_trait:
            return cls()
        meant = set(anchors.values())
        if settings.prior and settings.source in ("learned", "anchors"):
            known, anchors, meant = _with_prior(settings, corpus, anchors)
        names = {label: label if label in meant else LATENT + label for label in known}
        anchors = {speaker: names[label] for speaker, label in anchors.items()}
        named = {names[label]: definition for label, definition in known.items()}
        match settings.source:
            case "learned":
                return cls(definitions=named, anchors=anchors)
            case "constant" | "random":
                return cls(definitions={LATENT + label: text for label, text in known.items()})
            case "anchors":
                if not anchors:
                    raise Pa3Error(
                        "personality.source is anchors, but personality.anchors is empty"
                    )
                labels = sorted({*anchors.values(), OTHER})
            case "speaker":
                anchors = {name: name.lower() for name in corpus.speakers()[:_SPEAKER_LABELS]}
                labels = sorted({*anchors.values(), OTHER})
            case "turns":
                anchors, labels = {}, _turn_labels(corpus)
        definitions = {
            label: named.get(label) or settings.labels.get(label) or define(label)
            for label in labels
        }
        return cls(definitions=definitions, anchors=anchors)

    @property
    def labels(self) -> list[str]:
        return list(self.definitions)

    def given(self, recipe: Recipe, example: Example) -> int | None:
        """The label's position, unless it is for a personality model to say."""
        if not recipe.uses_trait or recipe.learns_trait:
            return None
        match recipe.personality.source:
            case "constant":
                return 0
            case "random":
                known = json.dumps([recipe.seed, example.speaker, example.context])
                return zlib.crc32(known.encode()) % len(self.definitions)
            case "turns":
                label = example.label or OTHER
                if label not in self.definitions:
                    raise Pa3Error(
                        "this model must be told each reply's trait, and has none for "
                        f"{example.label!r}; {suggest(example.label, self.labels)}"
                    )
            case _:
                label = self.anchors.get(example.speaker, OTHER)
        return self.labels.index(label)


def _anchors(corpus: Corpus, settings: Personality) -> dict[str, str]:
    """The recipe's map replaces the corpus's, and so do labels of the recipe's own."""
    speakers = {person(speaker): speaker for speaker in corpus.speakers()}
    for name in settings.anchors:
        if person(name) not in speakers:
            raise Pa3Error(
                f"personality.anchors: {name!r} says nothing in the training data; "
                + suggest(name, speakers.values())
            )
    anchors = settings.anchors or ({} if settings.labels or settings.prior else corpus.traits)
    return {speakers[person(name)]: trait for name, trait in anchors.items()}


def _with_prior(
    settings: Personality, corpus: Corpus, anchors: dict[str, str]
) -> tuple[dict[str, str], dict[str, str], set[str]]:
    """The classifier's labels, the anchors with its guesses, and the labels that mean something."""
    from models.classify.prior import guess

    dialogues = tuple(dialogue.turns for dialogue in corpus.splits["train"])
    prior = guess(settings.prior, dialogues, tuple(corpus.speakers()[:_SPEAKER_LABELS]))
    known = {label: settings.labels.get(label) or define(label) for label in prior.labels}
    if other := {*settings.labels, *anchors.values()} - known.keys():
        raise Pa3Error(f"personality.prior has no label {min(other)!r}; {suggest('', known)}")
    if not prior.guesses:
        raise Pa3Error(f"nobody in {corpus.name} says enough for personality.prior to read")
    return known, prior.guesses | anchors, prior.trusted | {*anchors.values()}


def _turn_labels(corpus: Corpus) -> list[str]:
    found = {split: {example.label for example in corpus.examples(split, 1)} for split in SPLITS}
    for split in SPLITS:
        if found[split] == {""}:
            raise Pa3Error(
                f"personality.source is turns, but the {split} split of {corpus.name} has no "
                "labels; a table needs a column named label, trait or emotion"
            )
    labels = sorted({label or OTHER for labels in found.values() for label in labels})
    if not 2 <= len(labels) <= MAX_LABELS:
        raise Pa3Error(f"{corpus.name} has {len(labels)} labels, and needs 2 to {MAX_LABELS}")
    return labels
