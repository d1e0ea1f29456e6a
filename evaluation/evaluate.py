"""A bundle's scores on held-out replies."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from corpora import catalog
from corpora.dialogue import Split
from corpora.errors import Pa3Error
from evaluation.judge import Judge
from evaluation.matching import matched_accuracy
from evaluation.outputs import Outputs
from models import bundle


def evaluate(
    folder: Path,
    data: str | None,
    split: Split,
    metrics: Sequence[str],
    named: bool,
    seed: int,
    changes: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Score the bundle on `data`, by default its training data, with `changes` to decoding."""
    model = bundle.load(folder)
    recipe = model.card.recipe
    decoding = recipe.decoding.changed(changes or {})
    corpus = catalog.load_again(recipe.data, recipe.prepare, data)
    same_data = corpus.fingerprint() == model.card.data_fingerprint
    if not same_data and data is None:
        raise Pa3Error(
            f"{recipe.data} has changed since training, so its {split} split may hold turns "
            "that the model has seen; name it with --data to score it all the same"
        )
    judge, outputs = Judge(corpus, split, metrics), Outputs(model, corpus, split, seed, decoding)
    examples, size = outputs.examples, sum(outputs.sizes)
    scores = judge.text(outputs.replies, examples)
    if named:
        scores |= judge.named(*outputs.named)
    labels = [example.label for example in examples] if recipe.learns_trait else []
    return {
        "data": corpus.name,
        "split": split,
        "protocol": "named" if named else "text",
        "role": recipe.role,
        "same_data_as_training": same_data,
        "replies": len(examples),
        "bits_per_byte": sum(outputs.bits(outputs.items)) / size,
        **scores,
        "trait_usage": outputs.trait_usage,
        "swapped_bits_per_byte": sum(outputs.bits(outputs.swapped)) / size or None,
        "matched_accuracy": matched_accuracy(outputs.traits, labels),
        "floors": judge.named_floors() if named else judge.text_floors(examples),
        "references": judge.real_style(recipe.context.turns),
        "decoding": {**decoding.model_dump(), "seed": seed},
        "scorers": judge.settings,
    }
