"""The whole path on the embedded sample: sweep, MLflow, champion, Serve, one reply."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any
from urllib.request import Request

from corpora.errors import Pa3Error
from models.lineup import Lineup
from orchestrator import cluster, ports, registry, spec_files, sweeping
from pa3 import running, views
from pa3.console import note, say, say_json

_REQUEST: dict[str, Any] = {
    "turns": [{"speaker": "Tara", "text": "weekend pe trip pe chalein?"}],
    "speaker": "Nikhil",
    "temperature": 0,
}


def run(overrides: dict[str, Any], as_json: bool) -> None:
    spec = spec_files.load("demo", overrides)
    if spec.recipe({}).role != "model":
        raise Pa3Error("the demo serves a champion, which a control or an oracle cannot be")
    corpus = sweeping.prepare(spec)
    note(f"Sweeping {spec.trial_count} tiny models on five flatmates' Hinglish chats.")
    with cluster.connected():
        result = running.sweep(spec, corpus, fresh=False)
        if not as_json:
            views.sweep(result)
        champion = result["champion"]["model"]
        note(f"Serving {champion}.")
        with running.server(Lineup.of(registry.locate(champion)), ports.claim()) as url:
            reply = _post(f"{url}/v1/respond", _REQUEST)
    if as_json:
        say_json({**result, "request": _REQUEST, "reply": reply})
        return
    say(f"\nPOST {url}/v1/respond")
    say("  {speaker}: {text}".format(**_REQUEST["turns"][0]))
    say(f"  {reply['speaker']} ({reply['trait'] or 'no trait'}): {reply['text']}")
    _suggest_next_steps(champion)


def _post(url: str, body: object) -> dict[str, Any]:
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with ports.direct.open(request, timeout=60) as response:
        return json.load(response)


def _suggest_next_steps(champion: str) -> None:
    program = "pa3" if shutil.which("pa3") else shlex.quote(str(Path(sys.argv[0])))
    steps = {
        "ui": "compare the trials in MLflow",
        f"serve {champion}": "keep the server running",
        f"eval {champion}": "score it beside the floors",
        "sweep masac-small": "real dialogue",
        "train masac-small --data chat.csv": "your own: speaker and text columns",
    }
    say("\nTry next:")
    for command, purpose in steps.items():
        say(f"  {program} {command:<34} # {purpose}")
