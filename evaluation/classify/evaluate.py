"""A classifier's scores: on its own test folds, or on other labelled data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from corpora import catalog
from corpora.errors import Pa3Error
from corpora.labelled import catalog as labelled
from corpora.labelled.passages import Labelled
from evaluation.classify.predictions import Predictions
from models.classify.card import ClassifierCard
from models.classify.classifier import Classifier
from models.classify.crossval import HeldOut
from models.classify.recipe import ClassifyRecipe, Protocol


def load_corpus(recipe: ClassifyRecipe, data: str | None) -> Labelled:
    place = catalog.locate(data) if data else catalog.still_there(recipe.data)
    return labelled.load(place, by_author=recipe.unit == "author")


def held_out_scores(bundle: Path, corpus: Labelled) -> dict[str, Any]:
    card = ClassifierCard.load(bundle)
    predictions = Predictions.of(corpus, card.recipe.protocol, HeldOut.load(bundle))
    about = {"task": "classify", "data": corpus.name, "protocol": card.protocol}
    return about | predictions.all_scores()


def evaluate(bundle: Path, data: str | None) -> dict[str, Any]:
    """The bundle has seen all of its own data, so there it reports its cross-validation."""
    card = ClassifierCard.load(bundle)
    corpus = load_corpus(card.recipe, data)
    if corpus.fingerprint() == card.data_fingerprint:
        return held_out_scores(bundle, corpus)
    if data is None:
        raise Pa3Error(
            f"{card.recipe.data} has changed since training, and may hold texts that the model "
            "has seen; name it with --data to score it all the same"
        )
    ours, theirs = card.attribute, corpus.attribute
    unknown = set(theirs.labels) - set(ours.labels)
    if unknown or ours.exclusive != theirs.exclusive or (not ours.exclusive and ours != theirs):
        raise Pa3Error(
            f"{corpus.name} has the labels {', '.join(theirs.labels)}, "
            f"but the model has {', '.join(ours.labels)}"
        )
    logits = Classifier.load(bundle).logits(corpus.passages)
    answers = HeldOut(np.arange(len(logits)), logits)
    scores = Predictions.of(replace(corpus, attribute=ours), Protocol(), answers).all_scores()
    protocol = "other data; any texts that it shares with the training data flatter these scores"
    return {"task": "classify", "data": corpus.name, "protocol": protocol, **scores}
