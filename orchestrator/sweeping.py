"""A sweep from start to end: check, train, record, register."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from corpora import catalog
from corpora.dialogue import Corpus
from corpora.errors import Pa3Error
from models import hub
from models.traits import anchors_for
from orchestrator import leaderboard, local_mode, registry
from orchestrator.ledger import Ledger, Trial, open_ledger
from orchestrator.placement import place
from orchestrator.spec import Sweep
from orchestrator.tracking import Tracker


def prepare(sweep: Sweep) -> Corpus:
    """Load the data and fetch the models. What can fail here should not wait for Ray to start."""
    local_mode.silence_telemetry()
    corpus = catalog.load_for_training(sweep.data)
    for recipe in sweep.variants():
        anchors_for(corpus, recipe.personality.anchors)
        for network in (recipe.backbone, recipe.personality)[: 1 + recipe.uses_trait]:
            if network.pretrained:
                hub.fetch(network.pretrained)
    return corpus


def run(
    sweep: Sweep, corpus: Corpus, watch: Callable[[Trial], None], fresh: bool = False
) -> dict[str, Any]:
    """Run or resume the sweep on the connected cluster. `watch` sees every change to a trial."""
    import ray

    from orchestrator.tuning import run_trials

    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    placement = place(sweep.resources, sweep.trial_count, nodes)
    with open_ledger(sweep, corpus.fingerprint(), fresh) as ledger:
        tracker = Tracker(sweep, corpus, ledger)
        status = "FAILED"
        try:
            for trial in ledger.trials:
                if trial.status != "running":
                    watch(trial)
            run_trials(sweep, corpus, placement, tracker, watch)
            registration = _register_winner(corpus, ledger, tracker)
            status = "FINISHED"
        except KeyboardInterrupt:
            status = "KILLED"
            raise
        finally:
            tracker.end(status)
        ledger.end()
        return leaderboard.summarise(ledger, registration)


def _register_winner(corpus: Corpus, ledger: Ledger, tracker: Tracker) -> registry.Registration:
    winner = leaderboard.ranked(ledger.trials)[0]
    if winner.score is None:
        ledger.end()
        (cause, times), total = (
            Counter(t.error for t in ledger.trials).most_common(1)[0],
            len(ledger.trials),
        )
        scope = "the fit" if total == 1 else f"all {total} trials"
        raise Pa3Error(f"{scope} failed{'' if times == total else ', for example'}: {cause}")
    assert winner.run_id
    tracker.record_winner(winner)
    return registry.register(corpus, winner.run_id, ledger.bundle(winner), winner.score)
