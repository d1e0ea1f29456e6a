"""A sweep from start to end: check, train, record, register."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from corpora import catalog
from corpora.catalog import AnyCorpus
from corpora.errors import Pa3Error
from corpora.labelled import catalog as labelled
from corpora.labelled.passages import Labelled
from models import hub
from models.traits import Traits
from orchestrator import leaderboard, local_mode, registry, store
from orchestrator.ledger import Ledger, Trial, open_ledger
from orchestrator.placement import plan
from orchestrator.spec import AnySweep, ClassifySweep, Sweep
from orchestrator.tracking import Tracker


def prepare(sweep: AnySweep) -> AnyCorpus:
    """Load the data and fetch the models. What can fail here should not wait for Ray to start."""
    local_mode.silence_telemetry()
    corpus: AnyCorpus
    if isinstance(sweep, ClassifySweep):
        from models.classify.fitting import check

        corpus = labelled.load(sweep.data, by_author=sweep.unit == "author")
        check(sweep.variants(), corpus)
    else:
        corpus = catalog.load_for_training(sweep.data, sweep.recipe({}).prepare)
        for recipe in sweep.variants():
            if not recipe.start:
                Traits.of(recipe, corpus)
    for checkpoint in {name for recipe in sweep.variants() for name in recipe.checkpoints}:
        hub.fetch(checkpoint)
    return corpus


def run(
    sweep: AnySweep, corpus: AnyCorpus, watch: Callable[[Trial], None], fresh: bool = False
) -> dict[str, Any]:
    """Run or resume the sweep on the connected cluster. `watch` sees every change to a trial."""
    import ray

    from orchestrator.tuning import run_trials

    _check_text_stays(sweep, corpus)
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    placement = plan(sweep, corpus, nodes)
    with open_ledger(sweep, corpus.fingerprint(), fresh) as ledger:
        tracker = Tracker(sweep, corpus, ledger)
        status = "FAILED"
        try:
            for trial in ledger.trials:
                if trial.status != "running":
                    watch(trial)
            run_trials(sweep, corpus, placement, tracker, watch)
            _check_any_succeeded(ledger)
            winner = _best_model(sweep, ledger)
            registration = _register(corpus, winner, tracker) if winner else None
            status = "FINISHED"
        except KeyboardInterrupt:
            status = "KILLED"
            raise
        finally:
            tracker.end(status)
        ledger.end()
        result = leaderboard.summarise(sweep, ledger, winner, registration)
    if isinstance(corpus, Labelled):
        from evaluation.classify.evaluate import held_out_scores

        result |= held_out_scores(Path(result["bundle"]), corpus)
    return result


def _check_text_stays(sweep: AnySweep, corpus: AnyCorpus) -> None:
    holds_text = isinstance(sweep, Sweep) and any(r.recall.ngrams for r in sweep.variants())
    if holds_text and not store.may_hold_text(corpus.public, sweep.share_text):
        raise Pa3Error(
            "with recall.ngrams the bundle holds your text, and it would go to a remote MLflow "
            "store; set recall.ngrams=false, or share_text=true"
        )


def _check_any_succeeded(ledger: Ledger) -> None:
    if all(trial.score is None for trial in ledger.trials):
        ledger.end()
        cause, times = Counter(trial.error for trial in ledger.trials).most_common(1)[0]
        total = len(ledger.trials)
        scope = "the fit" if total == 1 else f"all {total} trials"
        raise Pa3Error(f"{scope} failed{'' if times == total else ', for example'}: {cause}")


def _best_model(sweep: AnySweep, ledger: Ledger) -> Trial | None:
    """Controls and oracles never compete."""
    scored = (trial for trial in leaderboard.ranked(ledger.trials) if trial.score is not None)
    return next((trial for trial in scored if sweep.recipe(trial.changes).role == "model"), None)


def _register(corpus: AnyCorpus, winner: Trial, tracker: Tracker) -> registry.Registration:
    best = winner.best
    assert winner.run_id and best
    tracker.record_winner(winner)
    bundle, loss = tracker.ledger.bundle(winner), best.loss
    if isinstance(corpus, Labelled):  # A rival from another sweep may have had another protocol.
        from models.classify.card import ClassifierCard

        loss = ClassifierCard.load(bundle).validation_loss or loss
    return registry.register(corpus, winner.run_id, bundle, best.loss_name, loss)
