import json
import socket
import subprocess
import sys

import pytest

from tests.commands import Command


def test_help_imports_nothing_heavy():
    command = Command("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).finish()
    imported = {line.rpartition("|")[2].strip() for line in command.err.splitlines()}
    assert "typer" in imported and "sweep" in command.out
    assert not imported & {"torch", "ray", "mlflow", "pydantic", "numpy"}


def test_an_export_reads_back_as_the_same_corpus(tmp_path):
    (tmp_path / "copy.jsonl").write_text(Command("data", "export", "sample").finish().out)
    original, copy = (
        Command("data", "show", data, "--json").json()
        for data in ("sample", tmp_path / "copy.jsonl")
    )
    assert copy == original | {"name": "copy"}


def test_markup_and_escapes_in_a_name_stay_text(tmp_path):
    (tmp_path / "c.csv").write_text("speaker,text\n[/red]:smile:,hi\n\x1b[2JB,ho\n")
    shown = Command("data", "show", tmp_path / "c.csv").finish().out
    assert "[/red]:smile:" in shown
    assert "\x1b" not in shown


def test_score_keeps_empty_lines_aligned(tmp_path):
    (tmp_path / "hyp").write_bytes(b"\xef\xbb\xbf\r\nchai lo\r\n")
    (tmp_path / "ref").write_text("haan ji\nchai lo")
    scores = Command("score", "hyp", "ref", "--metrics", "ROUGE", "--json", cwd=tmp_path).json()
    assert scores == {"rouge1": 50, "rouge2": 50, "rougeL": 50}


@pytest.mark.parametrize(
    ("words", "env", "cause"),
    [
        ("train demo optim.lrr=1", {}, "did you mean 'lr'"),
        ("train demo --data columns.csv", {}, "no 'speaker' column"),
        ("sweep demo --data empty.csv", {}, "is empty"),
        ("train demo --out .", {}, "already exists"),
        ("train demo personality.anchors.Taara=openness", {}, "did you mean 'Tara'"),
        ("train demo backbone.kind=bart backbone.pretrained=.", {}, "lacks config.json"),
        ("train demo", {"RAY_ADDRESS": "127.0.0.1:{closed}"}, "no Ray cluster answers"),
        ("train demo", {"PA3_HOME": "state"}, "absolute path"),
        ("data show masac", {"PA3_DATA": ".", "https_proxy": "127.0.0.1:{closed}"}, "download"),
        ("score nowhere.txt empty.csv", {}, "nowhere.txt: No such file"),
        ("report nowhere", {}, "no sweep is named"),
        ("train demo personality.source=turns", {}, "has no labels"),
        ("eval nowhere", {}, "neither a bundle folder nor name@alias"),
        ("serve . --port {busy}", {}, "address already in use"),
        ("cluster --port {busy}", {}, "address already in use"),
        ("ui --port {busy}", {}, "address already in use"),
    ],
)
def test_a_mistake_gets_one_line(home, tmp_path, words, env, cause):
    (tmp_path / "columns.csv").write_text("who,text\nA,hi\n")
    (tmp_path / "empty.csv").write_text("speaker,text\n")
    with socket.create_server(("127.0.0.1", 0)) as busy, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        places = {"busy": busy.getsockname()[1], "closed": closed.getsockname()[1]}
        env = {name: value.format(**places) for name, value in env.items()}
        command = Command(*words.format(**places).split(), cwd=tmp_path, env=env)
        assert cause in command.failure()
    assert len(command.err.splitlines()) == 1


def test_python_loads_a_bundle_without_ray_beside_a_users_own_models(trained, tmp_path):
    (tmp_path / "models.py").write_text("raise SystemExit('the wrong models')")
    script = (
        f"import json, sys, pa3; bot = pa3.load({str(trained)!r});"
        "print(json.dumps([bot.speakers, list({'ray', 'mlflow'} & set(sys.modules))]))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    speakers, imported = json.loads(output)
    assert ("Tara" in speakers, imported) == (True, [])
