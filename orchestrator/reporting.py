"""From sweeps' folders to their report."""

import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from corpora import catalog
from corpora.dialogue import Corpus, Split
from corpora.errors import Pa3Error, suggest
from corpora.home import home
from evaluation.judge import Judge
from evaluation.report import page
from evaluation.report.fits import Fit
from evaluation.report.study import Study
from evaluation.report.verdict import decide
from orchestrator import store
from orchestrator.ledger import Ledger
from orchestrator.spec import Sweep


def report(
    names: Sequence[str],
    data: str | None,
    split: Split | None,
    metrics: Sequence[str],
    watch: Callable[[Fit], None],
) -> dict[str, Any]:
    """Report on the trials that have ended. The page goes to the first sweep's folder and run."""
    ledgers = [Ledger(_find(name)) for name in names]
    sweeps = [Sweep.model_validate(ledger.record.sweep) for ledger in ledgers]
    each = [_fits(ledger, sweep) for ledger, sweep in zip(ledgers, sweeps, strict=True)]
    fits = [fit for found in each for fit in found]
    scored = [
        fit
        for found, sweep in zip(each, sweeps, strict=True)
        for fit in (_finalists(found) if sweep.search else found)
    ]
    corpus = catalog.load(data) if data else catalog.load_again(sweeps[0].data)
    _check_same_data(corpus, ledgers)
    # A search is still choosing between models, so it leaves the test data alone.
    split = split or ("validation" if any(sweep.search for sweep in sweeps) else "test")
    study = Study(scored, Judge(corpus, split, metrics), watch)
    verdict, title = decide(study), ", ".join(ledger.folder.name for ledger in ledgers)
    if missing := sum(sweep.trial_count for sweep in sweeps) - len(fits):
        title += f", without {missing} failed or unfinished trial(s)"
    folder = ledgers[0].folder / "report"
    shutil.rmtree(folder, ignore_errors=True)
    path = page.write(study, verdict, fits, title, folder, replies=True)
    if store.may_hold_text(corpus.public, sweeps[0].share_text):
        _log(ledgers[0], folder)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            _log(ledgers[0], page.write(study, verdict, fits, title, Path(scratch), False).parent)
    return {
        "verdict": verdict.headline,
        "findings": [finding._asdict() for finding in verdict.findings],
        "sweeps": title,
        "data": corpus.name,
        "split": split,
        "rows": {row.name: {k: row.mean(k) for k in ("text", "named")} for row in study.rows},
        "scorers": study.judge.settings,
        "report": str(path),
    }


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


def _fits(ledger: Ledger, sweep: Sweep) -> list[Fit]:
    fits = [
        Fit(
            trial.row or trial.name,
            sweep.recipe(trial.changes),
            [(r.epoch, r.validation.bits_per_byte) for r in trial.reports if r.validation],
            ledger.bundle(trial),
        )
        for trial in ledger.trials
        if trial.status != "running" and trial.score is not None
    ]
    if not fits:
        raise Pa3Error(f"{ledger.folder.name} has no finished trial to report on")
    return fits


def _finalists(fits: list[Fit]) -> list[Fit]:
    """The best of each kind of model."""
    worst_first = sorted(fits, key=lambda fit: -fit.validation)
    best = {
        (f.recipe.backbone.kind, f.recipe.fusion.kind, f.recipe.personality.source): f
        for f in worst_first
    }
    return sorted(best.values(), key=lambda fit: fit.validation)


def _check_same_data(corpus: Corpus, ledgers: list[Ledger]) -> None:
    for ledger in ledgers:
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
        page_path = ledger.folder / "report" / page.PAGE
        raise Pa3Error(f"wrote {page_path}, but could not log it to MLflow: {error}") from None
