from models.training.report import Report, Validation
from orchestrator import spec_files
from orchestrator.halving import ResumableAsha
from orchestrator.ledger import Trial
from orchestrator.proposers import proposer_for
from orchestrator.spec import Asha


def report(epoch, bits, last=False):
    validation = Validation(bits_per_byte=bits, best_bits_per_byte=bits, trait_usage={})
    return Report(
        step=1, total_steps=9, epoch=epoch, train_loss=1, validation=validation, last=last
    )


def search(sweep, count, earlier=()):
    """Run a search in which the best learning rate is 0.002."""
    proposer, trials = proposer_for(sweep, list(earlier)), list(earlier)
    for number in range(len(trials) + 1, count + 1):
        trial = proposer.propose(number)
        trial.status = "finished"
        trial.reports = [report(1, abs(trial.changes.get("optim.lr", 0) - 0.002))]
        proposer.learn(trial)
        trials.append(trial)
    return trials


def test_gates_are_searched_only_for_pa3():
    trials = search(spec_files.load("masac-small", {}), 20)
    assert [trial.changes["fusion.kind"] for trial in trials[:3]] == ["pa3", "none", "concat"]
    for trial in trials:
        gated = trial.changes["fusion.kind"] == "pa3"
        assert ("fusion.gate" in trial.changes, "fusion.gate_bias" in trial.changes) == (
            gated,
            gated,
        )


def test_a_resumed_search_repeats_nothing():
    sweep = spec_files.load("masac-small", {})
    trials = search(sweep, 8, earlier=search(sweep, 2))
    assert len({trial.changes["optim.lr"] for trial in trials}) == 8
    assert trials[2].changes["fusion.kind"] == "concat"


def test_a_resumed_search_knows_all_that_was_tried():
    sweep = spec_files.load("masac-small", {})
    earlier = search(sweep, 6)
    earlier[4].status, earlier[5].status = "failed", "running"
    known = proposer_for(sweep, earlier).study.trials
    assert [(t.params, t.value) for t in known] == [(t.changes, t.score) for t in earlier[:5]]


def test_a_grid_runs_every_row_over_every_seed():
    trials = search(spec_files.load("masac-fusions", {"grid.seeds": [4, 5]}), 6)
    assert [(trial.changes["fusion.kind"], trial.changes["seed"]) for trial in trials] == [
        (kind, seed) for seed in (4, 5) for kind in ("none", "concat", "pa3")
    ]


def test_ashas_rungs_survive_a_resume():
    earlier = [Trial(number=1, name="", changes={}, status="finished", reports=[report(2, 2.0)])]
    asha = ResumableAsha(Asha(grace_epochs=2), earlier)
    assert asha.decide(2, report(1, 3.0)) == "CONTINUE"
    assert asha.decide(2, report(2, 2.9)) == "STOP"
    assert asha.decide(3, report(2, 1.9)) == "CONTINUE"
    assert asha.decide(4, report(2, 9.0, last=True)) == "CONTINUE"
