"""Whether reranking by one classifier moves replies, in the eyes of another."""

from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from corpora import catalog
from corpora.dialogue import Example
from corpora.errors import Pa3Error
from corpora.labelled.passages import monologue
from evaluation.classify import bootstrap
from evaluation.style import describe
from models import bundle, inference
from models.classify import outputs
from models.classify.profile import Profiler


def measure(
    folder: Path,
    steerer: Profiler,
    judge: Profiler,
    data: str | None,
    replies: int,
    candidates: int,
) -> dict[str, Any]:
    """For each label, the share of replies to test dialogue in which the judge finds it."""
    _check(steerer, judge)
    model = bundle.load(folder)
    recipe = model.card.recipe
    corpus = catalog.load_again(recipe.data, recipe.prepare, data)
    if not (examples := corpus.examples("test", recipe.context.turns)):
        raise Pa3Error(f"the test split of {corpus.name} has no reply")
    examples = Random(0).sample(examples, min(replies, len(examples)))
    items = [
        i for i in inference.labelled(model, model.tokenise(examples)) for _ in range(candidates)
    ]
    written = inference.replies(model, items, recipe.decoding.under("fast"), seed=0)
    plain, results = written[::candidates], {}
    dialogues = np.array([example.dialogue for example in examples])
    for label in (label for label in steerer.labels if label in judge.labels):
        best = steerer.preference(written, label).reshape(-1, candidates).argmax(1)
        steered = [written[row * candidates + column] for row, column in enumerate(best)]
        before, after = _found(judge, plain, label), _found(judge, steered, label)
        gain, interval = bootstrap.percent(1 * after - before, np.ones(1), dialogues)
        shares = {"unsteered": 100 * before.mean(), "steered": 100 * after.mean()}
        results[label] = shares | {"gain": gain, "gain_interval": interval}
        results[label] |= _style(steered, examples)
    about = {"data": corpus.name, "replies": len(examples), "candidates": candidates}
    return about | {"labels": results, "unsteered": _style(plain, examples)}


def _check(steerer: Profiler, judge: Profiler) -> None:
    one, other = ((p.card.data_fingerprint, p.card.recipe.method) for p in (steerer, judge))
    if one == other:
        raise Pa3Error("a classifier agrees with itself; give --judge another kind, or other data")
    if not set(steerer.labels) & set(judge.labels):
        raise Pa3Error(f"{steerer.name} and {judge.name} have no label in common")


def _found(judge: Profiler, replies: list[str], label: str) -> np.ndarray:
    logits = judge.classifier.logits([monologue("", reply, frozenset()) for reply in replies])
    return outputs.decisions(logits, judge.exclusive)[:, judge.labels.index(label)]


def _style(replies: list[str], examples: list[Example]) -> dict[str, float]:
    return {key: describe(replies, examples)[key] for key in ("length", "distinct2")}
