"""One run of the demo, in a folder with a user's own modules, with every socket audited."""

import ipaddress
import os
import re
import shutil
from types import SimpleNamespace

import pytest

from orchestrator import store
from tests.commands import Command, http, listening

pytestmark = pytest.mark.ray
CALLS = "connect,sendto,sendmsg,sendmmsg"


def audit(trace):
    words = ["strace", "-f", "--seccomp-bpf", "-qq", "-s0", f"--trace={CALLS}", "-o", trace]
    return words if shutil.which("strace") else ()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("user"), tmp_path_factory.mktemp("demo home")
    (folder / "models").mkdir()
    for file in ("models/__init__.py", "serve.py"):
        (folder / file).write_text("raise SystemExit('the wrong module')")
    trace = home / "sockets.txt"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PA3_HOME", str(home))
        command = Command("demo", "search.trials=2", "--json", prefix=audit(trace), cwd=folder)
        yield SimpleNamespace(result=command.json(), command=command, trace=trace, folder=folder)


def test_the_champion_answers_on_topic_and_in_voice(demo, sample):
    reply = demo.result["reply"]
    assert "trip" in reply["text"]
    assert reply["text"] in {
        turn.text for turn in sample.turns("train") if turn.speaker == "Nikhil"
    }
    assert reply["model"] == "respond-sample@1"


def test_nothing_is_left_behind(demo):
    assert demo.command.strays == []
    assert sorted(path.name for path in demo.folder.iterdir()) == ["models", "serve.py"]


def test_no_connection_goes_beyond_loopback(demo):
    check_loopback(demo.trace)


def test_nor_does_any_of_ray_train(tmp_path):
    words, trace = ("train", "demo", "optim.max_steps=2", "--json"), tmp_path / "sockets.txt"
    command = Command(*words, prefix=audit(trace), env={"PA3_HOME": str(tmp_path)})
    assert command.json()["model"] == "respond-sample@1"
    assert command.strays == []
    check_loopback(trace)


def check_loopback(file):
    if not file.exists():
        assert not os.environ.get("CI")
        pytest.skip("needs strace")
    trace = file.read_text()
    found = set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', trace))
    addresses = [ipaddress.ip_address(text.removeprefix("::ffff:")) for text in found]
    assert addresses
    assert [address for address in addresses if not address.is_loopback] == []
    assert "htons(53)" not in trace  # A local resolver would pass a name lookup on.


def test_mlflow_has_a_child_run_for_each_trial(demo, sample):
    client = store.connect()
    parent = client.get_run(demo.result["run_id"])
    query = f"tags.mlflow.parentRunId = '{parent.info.run_id}'"
    runs = client.search_runs([parent.info.experiment_id], query)
    pa3, plain = sorted(runs, key=lambda run: run.info.run_name)
    assert re.fullmatch(r"01 pa3 lr=\S+ gate=\w+", pa3.info.run_name)
    assert "fusion.gate" in pa3.data.params
    assert "fusion.gate" not in plain.data.params
    assert (parent.info.status, pa3.info.status) == ("FINISHED", "FINISHED")
    assert pa3.data.tags["data_fingerprint"] == sample.fingerprint()
    assert pa3.data.tags["code_version"].startswith("0.")
    assert len(client.get_metric_history(pa3.info.run_id, "val_bits_per_byte")) == 4
    assert "samples.json" in [file.path for file in client.list_artifacts(pa3.info.run_id)]


def test_eval_gives_the_score_by_which_the_champion_won(demo):
    options = ("--split", "validation", "--metrics", "rouge", "--json")
    result = Command("eval", "respond-sample@champion", *options).json()
    assert result["bits_per_byte"] == pytest.approx(demo.result["bits_per_byte"], rel=1e-5)


def test_the_report_of_a_search_leaves_the_test_data_alone(demo, tmp_path):
    result = Command("report", "demo", "--metrics", "rouge", "--out", tmp_path, "--json").json()
    assert (result["split"], result["findings"][0]["outcome"]) == ("validation", "undecided")
    best = min(row["text"]["bits_per_byte"] for row in result["rows"].values())
    assert best == pytest.approx(demo.result["bits_per_byte"], rel=1e-5)
    assert result["verdict"] in (tmp_path / "report.html").read_text()
    logged = store.connect().list_artifacts(demo.result["run_id"], "report")
    assert [file.path for file in logged] == ["report/report.html", "report/tables"]


def test_the_ui_shows_this_store(demo):
    with listening("ui", cwd=demo.folder) as (_, url):
        status, run = http(f"{url}/api/2.0/mlflow/runs/get?run_id={demo.result['run_id']}")
    assert (status, run["run"]["info"]["run_name"]) == (200, demo.result["sweep"])
