"""From sweeps' folders to their report."""

import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from corpora import catalog
from corpora.catalog import AnyCorpus
from corpora.dialogue import Split
from corpora.errors import Pa3Error, suggest
from corpora.home import home
from evaluation.classify import report as classifiers
from evaluation.classify.evaluate import load_corpus
from evaluation.judge import Judge
from evaluation.report import contents, voices
from evaluation.report.fits import Fit
from evaluation.report.page import PAGE
from evaluation.report.study import Study
from evaluation.report.verdict import decide
from orchestrator import leaderboard, spec, store
from orchestrator.ledger import Ledger, Trial
from orchestrator.spec import AnySweep


class _Swept(NamedTuple):
    ledger: Ledger
    sweep: Any
    trials: list[Trial]
    """Those that have ended with a score."""


class _Findings(NamedTuple):
    corpus: AnyCorpus
    summary: dict[str, Any]
    write: Callable[[Path, bool], Path]
    """Into a folder, with or without quoting the data."""


def report(
    names: Sequence[str],
    data: str | None,
    split: Split | None,
    metrics: Sequence[str],
    watch: Callable[[Fit], None],
) -> dict[str, Any]:
    """Report on the trials that have ended. The page goes to the first sweep's folder and run."""
    swept = [_open(name) for name in names]
    ledger, sweep, _ = swept[0]
    if any(other.sweep.task != sweep.task for other in swept):
        raise Pa3Error("classifiers and models that reply cannot share a report")
    title = ", ".join(one.ledger.folder.name for one in swept)
    if missing := sum(one.sweep.trial_count - len(one.trials) for one in swept):
        title += f", without {missing} failed or unfinished trial(s)"
    if sweep.task == "classify":
        corpus, summary, write = _on_classifiers(swept, title, data)
    else:
        corpus, summary, write = _on_replies(swept, title, data, split, metrics, watch)
    shutil.rmtree(folder := ledger.folder / "report", ignore_errors=True)
    path = write(folder, True)
    if store.may_hold_text(corpus.public, sweep.share_text):
        _log(ledger, folder)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            _log(ledger, write(Path(scratch), False).parent)
    return {**summary, "sweeps": title, "data": corpus.name, "report": str(path)}


def _on_replies(
    swept: list[_Swept],
    title: str,
    data: str | None,
    split: Split | None,
    metrics: Sequence[str],
    watch: Callable[[Fit], None],
) -> _Findings:
    each = [(_fits(*one), one.sweep.search) for one in swept]
    fits = [fit for found, _ in each for fit in found]
    scored = [fit for found, search in each for fit in (_finalists(found) if search else found)]
    corpus = catalog.load_again(swept[0].sweep.data, swept[0].sweep.prepare, data)
    _check_same_data(corpus, swept)
    # A search is still choosing between models, so it leaves the test data alone.
    split = split or ("validation" if any(search for _, search in each) else "test")
    study = Study(scored, Judge(corpus, split, metrics), watch)
    verdict = decide(study)
    summary = {
        "verdict": verdict.headline,
        "findings": [finding._asdict() for finding in verdict.findings],
        "split": split,
        "rows": {row.name: {k: row.mean(k) for k in ("text", "named")} for row in study.rows},
        "voices": voices.summary(study),
        "scorers": study.judge.settings,
    }
    return _Findings(corpus, summary, partial(contents.write, study, verdict, fits, title))


def _on_classifiers(swept: list[_Swept], title: str, data: str | None) -> _Findings:
    corpus = load_corpus(swept[0].sweep, data)
    _check_same_data(corpus, swept)
    rows = [
        classifiers.Row.of(trial.name, trial.score or 0, ledger.bundle(trial), corpus)
        for ledger, sweep, trials in swept
        # Of a search, only the choice made on validation data is tested.
        for trial in (leaderboard.ranked(trials)[:1] if sweep.search else trials)
    ]
    return _Findings(corpus, classifiers.summarise(rows), partial(classifiers.write, rows, title))


def _open(name: str) -> _Swept:
    ledger = Ledger(_find(name))
    ended = [t for t in ledger.trials if t.status != "running" and t.score is not None]
    if not ended:
        raise Pa3Error(f"{ledger.folder.name} has no finished trial to report on")
    return _Swept(ledger, spec.parse(ledger.record.sweep), ended)


def _find(name: str) -> Path:
    """A sweep's folder or full name, or the newest sweep of a file or recipe."""
    if (Path(name).expanduser() / "sweep.json").is_file():
        return Path(name).expanduser().resolve()
    known = sorted(file.parent for file in home().glob("sweeps/*/sweep.json"))
    stem = re.sub(r"\W+", "-", Path(name).stem if Path(name).is_file() else name)
    for folder in reversed(known):
        if folder.name == name or re.sub(r"-\d{8}-\d{6}(-\d+)?$", "", folder.name) in (name, stem):
            return folder
    names = [folder.name for folder in known]
    advice = suggest(name, names) if known else "run `pa3 sweep` first"
    raise Pa3Error(f"no sweep is named {name!r}; {advice}")


def _fits(ledger: Ledger, sweep: AnySweep, trials: list[Trial]) -> list[Fit]:
    return [
        Fit(
            trial.row or trial.name,
            sweep.recipe(trial.changes),
            [(r.epoch, r.validation.loss) for r in trial.reports if r.validation],
            ledger.bundle(trial),
        )
        for trial in trials
    ]


def _finalists(fits: list[Fit]) -> list[Fit]:
    """The best of each kind of model."""
    worst_first = sorted(fits, key=lambda fit: -fit.validation)
    best = {
        (f.recipe.backbone.kind, f.recipe.fusion.kind, f.recipe.personality.source): f
        for f in worst_first
    }
    return sorted(best.values(), key=lambda fit: fit.validation)


def _check_same_data(corpus: AnyCorpus, swept: list[_Swept]) -> None:
    for ledger, *_ in swept:
        if ledger.record.data_fingerprint != corpus.fingerprint():
            raise Pa3Error(
                f"{ledger.folder.name} did not run on {corpus.name} as it is now; "
                "give --data the files that it ran on, or sweep again"
            )


def _log(ledger: Ledger, folder: Path) -> None:
    from mlflow import MlflowException

    try:
        store.connect().log_artifacts(str(ledger.record.run_id), str(folder), "report")
    except MlflowException as error:
        page_path = ledger.folder / "report" / PAGE
        raise Pa3Error(f"wrote {page_path}, but could not log it to MLflow: {error}") from None
