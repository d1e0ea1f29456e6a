import signal
from dataclasses import replace

import pytest
from sqlalchemy import Engine, event

from corpora.errors import Pa3Error
from models.training.report import Report, Sample
from orchestrator import registry, spec, spec_files, store
from orchestrator.ledger import SweepRecord, Trial, open_ledger
from orchestrator.tracking import Tracker
from tests.classify.helpers import authors


def test_only_a_better_model_on_the_same_data_takes_the_alias(home, sample, trained):
    client = store.connect()
    experiment = client.create_experiment("test", store.artifact_root())

    def register(corpus, bits, run_id=None):
        run_id = run_id or client.create_run(experiment).info.run_id
        return registry.register(corpus, run_id, trained, "val_bits_per_byte", bits)

    champions = [register(sample, bits).champion_version for bits in (2.0, 2.5, 2.0, 1.5)]
    assert champions == [1, 1, 1, 4]
    other = replace(sample, splits={**sample.splits, "validation": sample.splits["test"]})
    assert register(other, 0.1).name.startswith("respond-sample-")
    redacted = replace(sample, splits={**sample.splits, "train": sample.splits["train"][1:]})
    assert register(redacted, 9.0).champion_loss == 9.0
    folder, name = registry.locate("respond-sample@champion")
    assert name == "respond-sample@4"
    assert (folder / "bundle.json").read_bytes() == (trained / "bundle.json").read_bytes()
    assert register(sample, 2.5, client.get_model_version("respond-sample", 2).run_id).version == 2
    with pytest.raises(Pa3Error, match="did you mean 'champion'"):
        registry.locate("respond-sample@champ")
    with pytest.raises(Pa3Error, match="did you mean 'respond-sample'"):
        registry.locate("respond-sampel@champion")


@pytest.mark.parametrize(("public", "asked"), [(False, False), (False, True), (True, False)])
def test_private_text_reaches_a_server_only_when_asked(mlflow_server, sample, public, asked):
    sweep, corpus = spec_files.load("demo", {"share_text": asked}), replace(sample, public=public)
    shown = Sample(context=["A: raaz"], speaker="B", reply="", real_reply="raaz")
    with open_ledger(sweep, corpus.fingerprint(), fresh=True) as ledger:
        tracker, trial = Tracker(sweep, corpus, ledger), Trial(number=1, name="1", changes={})
        tracker.start_trial(trial)
        tracker.report(trial, Report(step=1, total_steps=1, epoch=1, train_loss=1, samples=[shown]))
    assert bool(tracker.client.list_artifacts(trial.run_id)) == (public or asked)


@pytest.mark.parametrize("statement", ["INSERT INTO metrics", "SELECT latest_metrics"])
def test_ctrl_c_within_a_write_still_ends_the_runs(home, sample, statement):
    sweep, sent = spec_files.load("demo", {}), []

    def interrupt(_connection, _cursor, sql, *_):
        if sql.startswith(statement) and not sent:
            sent.append(sql)
            signal.raise_signal(signal.SIGINT)

    with open_ledger(sweep, sample.fingerprint(), fresh=True) as ledger:
        tracker, trial = Tracker(sweep, sample, ledger), Trial(number=1, name="1", changes={})
        tracker.start_trial(trial)
        event.listen(Engine, "after_cursor_execute", interrupt)
        with pytest.raises(KeyboardInterrupt):
            tracker.report(trial, Report(step=1, total_steps=2, epoch=1, train_loss=3))
        event.remove(Engine, "after_cursor_execute", interrupt)
        tracker.end("KILLED")
    run = tracker.client.get_run(trial.run_id)
    assert (run.info.status, run.data.metrics["train_loss"]) == ("KILLED", 3)


def test_a_champion_on_a_server_is_downloaded(mlflow_server, sample, trained):
    client = store.connect()
    run_id = client.create_run(client.create_experiment("remote")).info.run_id
    registry.register(sample, run_id, trained, "val_bits_per_byte", 1.0)
    folder, _ = registry.locate("respond-sample@champion")
    weights = "response/model.safetensors"
    assert (folder / weights).read_bytes() == (trained / weights).read_bytes()


def test_only_the_same_unfinished_sweep_is_resumed(home):
    def folder(overrides, fingerprint="a", fresh=False, end=False):
        with open_ledger(spec_files.load("demo", overrides), fingerprint, fresh) as ledger:
            if end:
                ledger.end()
            return ledger.folder

    first = folder({})
    assert first not in (folder({"seed": 1}), folder({}, "b"), folder({}, fresh=True, end=True))
    assert folder({"resources.workers": 2}, end=True) == first
    assert folder({}) != first


def test_a_sweep_from_before_a_setting_existed_is_resumed(home):
    sweep = spec_files.load("demo", {})
    with open_ledger(sweep, "a", False) as old:
        del old.record.sweep["task"], old.record.sweep["personality"]["prior"]
        del old.record.sweep["prepare"]
        old.record.format = 1
        old.save()
    with open_ledger(sweep, "a", False) as resumed:
        assert resumed.folder == old.folder
        assert resumed.record.sweep["prepare"] == {"mask": False}


def test_a_running_sweep_cannot_be_opened_twice(home):
    sweep = spec_files.load("demo", {})
    with open_ledger(sweep, "a", False), pytest.raises(Pa3Error, match="already running"):
        open_ledger(sweep, "a", False).__enter__()


def test_a_corrected_table_replaces_its_classifier_in_profiles(home, trained):
    client = store.connect()
    experiment = client.create_experiment("test", store.artifact_root())
    for corpus in (authors(4), replace(authors(4), name="other"), authors(5)):
        run_id = client.create_run(experiment).info.run_id
        last = registry.register(corpus, run_id, trained, "val_log_loss", 0.5)
    names = [located.name for located in registry.champion_classifiers()]
    assert names == [f"{last.name}@1", "classify-other@1"]


@pytest.mark.parametrize(("kind", "trim"), [("rnn", True), ("bart", False)])
def test_a_sweep_of_format_2_with_a_pretrained_row_stays_untrimmed(kind, trim):
    stored = spec_files.load("masac-fusions", {}).model_dump(mode="json")
    stored["grid"]["rows"]["none"]["backbone.kind"] = kind
    del stored["backbone"]["trim"]
    record = SweepRecord(format=2, sweep=stored, data_fingerprint="")
    assert spec.parse(record.sweep).backbone.trim == trim
