"""Every other command and route, on the embedded sample and on ten times MaSaC's turns."""

import csv
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.request import Request

from corpora import catalog
from orchestrator import ports

_LARGE_TURNS = 115_000
_PA3 = str(Path(sys.executable).with_name("pa3"))
_BRIEFLY = "optim.max_steps=60 backbone.kind=rnn backbone.layers=1"
_COMMANDS = {
    "--help": "--help",
    "data export": "data export chat.csv",
    "data show": "data show chat.csv",
    "score": "score replies.txt real.txt",
    "train, 60 steps": f"train demo --data chat.csv --out bot {_BRIEFLY}",
    "eval": "eval bot",
    "report": "report demo",
    "profile": "profile chat.csv --model {classifier}",
}
_ROUTES = ("healthz", "v1/personality", "v1/respond")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PA3_HOME"], classifier = f"{scratch}/home", f"{scratch}/classifier"
        _seconds(f"train ngrams --data sample --out {classifier}", Path(scratch))
        columns = [
            dict(_time(name, Path(scratch, name), classifier)) for name in ("sample", "cabnc")
        ]
    print("| Seconds | Small | Large |\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(f"{column[name]:.3g}" for column in columns), "|")


def _time(corpus: str, folder: Path, classifier: str) -> Iterator[tuple[str, float]]:
    rows = [(d.id, *turn) for d in catalog.dialogues(corpus) for turn in d.turns][:_LARGE_TURNS]
    texts = [text for *_, text in rows]
    folder.mkdir()
    with (folder / "chat.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("dialogue", "speaker", "text"), *rows])
    (folder / "replies.txt").write_text("\n".join(texts[1:]))
    (folder / "real.txt").write_text("\n".join(texts[:-1]))
    for name, command in _COMMANDS.items():
        yield name, _seconds(command.format(classifier=classifier), folder)
    yield (
        "`pa3.load`, from Python's start",
        _seconds("-c __import__('pa3').load('bot')", folder, sys.executable),
    )
    # As many turns as a request may have.
    turns = [{"speaker": who, "text": text} for _, who, text in rows[: len(rows) // 115]]
    yield from _serve(folder, json.dumps({"turns": turns, "speaker": None}).encode())


def _seconds(command: str, folder: Path, program: str = _PA3) -> float:
    start = time.perf_counter()
    done = subprocess.run([program, *command.split()], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command}: {done.stderr}")
    return time.perf_counter() - start


def _serve(folder: Path, body: bytes) -> Iterator[tuple[str, float]]:
    port, start = ports.claim(), time.perf_counter()
    command = [_PA3, "serve", "bot", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline()
            yield "serve, until ready", time.perf_counter() - start
            for route in _ROUTES:
                data = None if route == "healthz" else body
                request = Request(f"http://127.0.0.1:{port}/{route}", data)
                yield f"`/{route}`", statistics.median(_ask(request) for _ in range(21))
        finally:
            server.send_signal(signal.SIGINT)


def _ask(request: Request) -> float:
    start = time.perf_counter()
    with ports.direct.open(request) as response:
        response.read()
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
