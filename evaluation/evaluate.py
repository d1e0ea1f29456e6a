"""A bundle's scores on held-out replies."""

from pathlib import Path
from typing import Any

from corpora import catalog
from corpora.dialogue import Split
from corpora.errors import Pa3Error
from evaluation.floors import floors
from evaluation.metrics import score
from evaluation.style import describe
from models import bundle, inference


def evaluate(folder: Path, data: str | None, split: Split, seed: int) -> dict[str, Any]:
    """Score the bundle on `data`, by default the data that it was trained on."""
    model = bundle.load(folder)
    recipe = model.card.recipe
    corpus = catalog.load(data or recipe.data)
    same_data = corpus.fingerprint() == model.card.data_fingerprint
    if not same_data and data is None:
        raise Pa3Error(
            f"{recipe.data} has changed since training, so its {split} split may hold turns "
            "that the model has seen; name it with --data to score it all the same"
        )
    examples = corpus.examples(split, recipe.context.turns)
    if not examples:
        raise Pa3Error(f"the {split} split of {corpus.name} has no reply to score")
    references = [example.reply for example in examples]

    def measure(replies: list[str]) -> dict[str, float]:
        return score(replies, references) | describe(replies, examples)

    items = model.tokenise(examples)
    likelihood = inference.likelihood(model, items)
    return {
        "data": corpus.name,
        "split": split,
        "same_data_as_training": same_data,
        "replies": len(examples),
        "bits_per_byte": likelihood.bits_per_byte,
        **measure(inference.replies(model, items, recipe.decoding, seed)),
        "trait_usage": likelihood.trait_usage(model.card.traits),
        "floors": {name: measure(replies) for name, replies in floors(corpus, examples).items()},
        "references": describe(references, examples),
        "decoding": {**recipe.decoding.model_dump(), "seed": seed},
    }
