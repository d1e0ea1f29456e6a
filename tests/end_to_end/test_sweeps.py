import json
import socket
from contextlib import ExitStack, suppress

import pytest
import torch
import yaml
from safetensors.torch import load_file

import pa3
from corpora import catalog
from orchestrator import spec_files, store
from orchestrator.dotted import merge
from tests.commands import Command, listening, wait_until
from tests.helpers import TINY, TURNS, train

pytestmark = pytest.mark.ray


def write_sweep(folder, changes):
    (folder / "tiny.yaml").write_text(yaml.safe_dump(merge(TINY, changes), sort_keys=False))
    return folder / "tiny.yaml"


def runs():
    client = store.connect()
    found = client.search_runs(
        [experiment.experiment_id for experiment in client.search_experiments()]
    )
    return sorted(found, key=lambda run: run.info.run_name)


def records(home):
    return [
        json.loads(file.read_text()) for file in sorted(home.glob("sweeps/*/trials/*/trial.json"))
    ]


@pytest.mark.slow
def test_two_workers_match_one(home, tmp_path, sample):
    # 49 replies leave a batch of one, of which the second worker has no share.
    rows = [f"{turn.speaker}\t{turn.text}\n" for turn in sample.turns("train")][:62]
    (tmp_path / "chat.tsv").write_text("speaker\ttext\n" + "".join(rows))
    # Each worker draws its own noise, so the comparison uses none.
    quiet = {"backbone.dropout": 0, "personality": {"dropout": 0, "estimator": "marginal"}}
    optim = {"optim": {"accumulate": 2, "max_steps": 8, "lr": 3e-3}}
    file = write_sweep(tmp_path, quiet | optim | {"data": "chat.tsv"})
    resources = ("resources.workers=2", "resources.cpus=0.5")
    result = Command("train", file, *resources, "--out", tmp_path / "two", "--json").json()

    recipe = spec_files.load(str(file), {}).recipe({})
    corpus = catalog.load(recipe.data)
    assert len(corpus.examples("train", 1)) == 49
    alone = train(recipe, corpus, tmp_path / "one")
    together = records(home)[0]["reports"]
    assert [r["train_loss"] for r in together] == pytest.approx(
        [r.train_loss for r in alone], rel=1e-4
    )
    assert result["bits_per_byte"] == pytest.approx(
        alone[-1].validation.best_bits_per_byte, rel=1e-4
    )
    one, two = (
        load_file(tmp_path / f / "response/model.safetensors") for f in ("one/bundle", "two")
    )
    name = "backbone.embedding.tokens.weight"
    torch.testing.assert_close(two[name], one[name], atol=1e-4, rtol=0)


# One trial that could be long gives them all to Ray Train.
each_runner = pytest.mark.parametrize("steps", [60, 2000], ids=["reused workers", "Ray Train"])


@pytest.mark.slow
@each_runner
def test_a_grid_survives_failures_and_ctrl_c(home, tmp_path, sample, steps):
    rows = {
        "short": {},
        "long": {
            "optim": {"max_steps": 240, "validate_every": 20, "patience": 99},
            "personality.source": "speaker",
        },
        "diverges": {"optim.lr": 1e4},
        "crashes": {"fusion.layer": 7, "optim": {"max_steps": steps, "epochs": 99}},
    }
    file = write_sweep(tmp_path, {"fusion.kind": "concat", "grid": {"seeds": [0], "rows": rows}})
    first = Command("sweep", file, "resources.concurrent=1")
    try:
        wait_until(lambda: len(trials := records(home)) > 1 and trials[1]["checkpoint"])
    finally:
        first.interrupt()
    assert (first.code, first.strays) == (130, []), first.err
    assert "Traceback" not in first.err
    assert [run.info.status for run in runs()] == ["FINISHED", "KILLED", "KILLED"]
    finished = records(home)[0]

    second = Command("sweep", file, "--json")
    result = second.json()
    trials = {trial["name"].split()[1]: trial for trial in result["trials"]}
    # The control scores best, but does not compete.
    assert list(trials)[:2] == ["long", "short"]
    assert result["champion"]["bits_per_byte"] == trials["short"]["bits_per_byte"]
    assert "02 long seed=0: resuming" in second.err
    assert records(home)[0] == finished
    assert "diverged" in trials["diverges"]["error"]
    assert "fusion.layer is 7" in trials["crashes"]["error"]
    statuses = [run.info.status for run in runs()]
    assert statuses == ["FINISHED", "FINISHED", "FAILED", "FAILED", "FINISHED"]
    assert not list(home.rglob("state.pt"))

    undisturbed = train(spec_files.load(str(file), {}).recipe(rows["long"]), sample, tmp_path / "u")
    expected = undisturbed[-1].validation.best_bits_per_byte
    assert trials["long"]["bits_per_byte"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.slow
def test_a_trial_whose_worker_dies_fails_the_command_with_the_cause(home, tmp_path):
    command = Command("train", write_sweep(tmp_path, {"optim": {"max_steps": None, "epochs": 999}}))
    try:
        wait_until(lambda: any(trial["reports"] for trial in records(home)))
        next(p for p in command.processes() if "RayTrainWorker" in " ".join(p.cmdline())).kill()
    finally:
        cause = command.failure()
    assert cause.startswith("pa3: the fit failed: a worker died")
    assert [run.info.status for run in runs()] == ["FAILED", "FAILED"]
    assert not store.connect().search_registered_models()


def test_a_request_that_can_never_fit_is_refused(home):
    assert "can never fit" in Command("sweep", "demo", "resources.gpus=64").failure()


@pytest.mark.slow
@each_runner
def test_a_submitted_search_stops_a_poor_trial_and_outlives_its_cluster(home, tmp_path, steps):
    project = tmp_path / "project"
    (project / "models").mkdir(parents=True)
    (project / "models/__init__.py").write_text("raise SystemExit('the wrong models')")
    search = {
        "trials": 3,
        "space": {"optim.lr": {"log": [1e-6, 1e-2]}, "optim.max_steps": {"choice": [60, steps]}},
        "first": [{"optim.lr": rate, "optim.max_steps": 60} for rate in (1e-2, 1e-6, 1e-2)],
        "asha": {"grace_epochs": 0.1},
    }
    optim = {"max_steps": 60, "epochs": 99, "validate_every": 15}
    write_sweep(project, {"optim": optim, "search": search, "resources.concurrent": 1})
    user = {"HOME": str(tmp_path)}
    with socket.socket() as other_ray, ExitStack() as stack:
        with suppress(OSError):
            other_ray.bind(("127.0.0.1", 52365))  # Ray's usual port for jobs.
        _, url = stack.enter_context(listening("cluster", env=user))
        words = ("job", "submit", "--address", url, "--working-dir", project)
        job = Command(*words, "--", "pa3", "sweep", "tiny.yaml", program="ray", env=user).finish()
    assert job.code == 0, job.out
    assert "which is now respond-sample@champion" in job.out
    # The third trial shows that the stopped one gave its CPUs back.
    assert [run.data.tags.get("outcome") for run in runs()] == [
        "finished",
        "stopped",
        "finished",
        None,
    ]
    assert pa3.load("respond-sample@champion").respond(TURNS, speaker="Nikhil")["text"]
