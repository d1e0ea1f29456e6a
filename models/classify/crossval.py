"""Testing a recipe on held-out folds, and fitting it on all the data. It does not know of Ray."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from corpora.errors import Pa3Error
from corpora.labelled.passages import Labelled
from models.classify import outputs
from models.classify.card import ClassifierCard
from models.classify.classifier import Classifier, arrays_file, load_arrays, save_arrays
from models.classify.features.catalog import sources
from models.classify.fitting import Examples
from models.classify.folds import Answers
from models.classify.recipe import ClassifyRecipe
from models.classify.training_text import TrainingText
from models.training.report import BUNDLE_FOLDER, CrossValidation, Report

Job = Callable[[Examples], None]
Schedule = Callable[[Callable[[], Examples], Sequence[Job]], Iterator[object]]
"""Makes the examples once, runs each job on them, and yields as each one ends."""

_WORK_FOLDER = "folds"
_HELD_OUT = "held_out"


class HeldOut(NamedTuple):
    """The test folds' predictions. Repeated splits can test a passage twice, or never."""

    rows: np.ndarray
    logits: np.ndarray

    @classmethod
    def load(cls, bundle: Path) -> Self:
        return cls(**load_arrays(bundle, _HELD_OUT))


def one_by_one(prepare: Callable[[], Examples], jobs: Sequence[Job]) -> Iterator[object]:
    examples = prepare()
    return (job(examples) for job in jobs)


def fit(
    recipe: ClassifyRecipe, corpus: Labelled, folder: Path, schedule: Schedule = one_by_one
) -> Iterator[Report]:
    """Yield a report as each fit ends. `folder` keeps the finished ones, so a run resumes."""
    work, tests = _claim(folder, recipe, corpus), range(recipe.protocol.tests)
    jobs: list[Job] = [
        partial(run_test, number, work)
        for number in tests
        if not arrays_file(work, str(number)).exists()
    ]
    if not (folder / BUNDLE_FOLDER).exists() and not (work / BUNDLE_FOLDER).exists():
        jobs.append(partial(_fit_everything, corpus, work))
    total = len(tests) + 1
    ended = schedule(partial(Examples.of, recipe, corpus), jobs) if jobs else ()
    for step, _ in enumerate(ended, start=total - len(jobs) + 1):
        if step < total:
            yield Report(step=step, total_steps=total)
    held_out, validation = collect(work, recipe, corpus)
    if (draft := work / BUNDLE_FOLDER).exists():
        save_arrays(draft, _HELD_OUT, **held_out._asdict())
        ClassifierCard.load(draft).model_copy(update={"accuracy": validation.accuracy}).save(draft)
        draft.rename(folder / BUNDLE_FOLDER)
    yield Report(step=total, total_steps=total, validation=validation, last=True)


def run_test(number: int, work: Path, examples: Examples) -> None:
    tested = examples.answers.test_rows(examples.recipe.protocol, number)
    members, *validation = examples.of_rows(~tested).fit()
    test = examples.of_rows(tested)
    logits = members.logits(test.documents, test.features)
    save_arrays(work, str(number), rows=tested.nonzero()[0], logits=logits, validation=validation)


def collect(
    work: Path, recipe: ClassifyRecipe, corpus: Labelled
) -> tuple[HeldOut, CrossValidation]:
    tests = [load_arrays(work, str(number)) for number in range(recipe.protocol.tests)]
    held_out = HeldOut(*(np.concatenate([test[key] for test in tests]) for key in HeldOut._fields))
    truth, _, exclusive = Answers.of(corpus, recipe.protocol).of_rows(held_out.rows)
    accuracy = 100 * outputs.correct(held_out.logits, truth, exclusive).mean()
    loss, inner = np.mean([test["validation"] for test in tests], axis=0)
    return held_out, CrossValidation(loss=loss, validation_accuracy=inner, accuracy=accuracy)


def _fit_everything(corpus: Labelled, work: Path, examples: Examples) -> None:
    recipe, (truth, _, exclusive) = examples.recipe, examples.answers
    (members, loss, _), (text, known_words) = examples.fit(), TrainingText.of(corpus.passages)
    base_rates = np.broadcast_to(outputs.prior(truth, exclusive), truth.shape)
    card = ClassifierCard(
        recipe=recipe,
        data_fingerprint=corpus.fingerprint(),
        attribute=corpus.attribute,
        stack=members.stack,
        text=text,
        protocol=recipe.protocol.describe(corpus.grouped_by),
        validation_loss=loss,
        majority=100 * outputs.correct(base_rates, truth, exclusive).mean(),
    )
    shutil.rmtree(draft := work / "draft", ignore_errors=True)
    Classifier(card, members, sources(recipe), known_words).save(draft)
    draft.rename(work / BUNDLE_FOLDER)


def _claim(folder: Path, recipe: ClassifyRecipe, corpus: Labelled) -> Path:
    """Give the folder of this fit's finished folds, unless it holds another fit."""
    stamp = folder / _WORK_FOLDER / "fit.txt"
    identity = f"{corpus.fingerprint()} {recipe.model_dump_json(exclude={'data'})}".encode()
    if stamp.read_bytes() != identity if stamp.exists() else (folder / BUNDLE_FOLDER).exists():
        raise Pa3Error(f"{folder} holds a fit of another recipe or of other data")
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.write_bytes(identity)
    return stamp.parent
