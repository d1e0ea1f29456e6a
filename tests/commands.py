"""Running `pa3` as a user does."""

import json
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request

import psutil

from orchestrator import ports

BIN = Path(sys.executable).parent


class Command:
    """Every process that it starts inherits a mark, by which strays can be found."""

    def __init__(self, *words, prefix=(), program="pa3", cwd=None, env=None):
        self.mark = uuid.uuid4().hex
        self.process = subprocess.Popen(
            [*prefix, BIN / program, *map(str, words)],
            cwd=cwd,
            env=os.environ | (env or {}) | {"PA3_TEST_MARK": self.mark, "SPT_NOENV": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def finish(self, timeout=600):
        try:
            self.out, self.err = self.process.communicate(timeout=timeout)
            self.strays = [stray.cmdline() for stray in self.processes()]
        finally:
            for stray in self.processes():
                with suppress(psutil.NoSuchProcess):
                    stray.kill()
        self.code = self.process.returncode
        return self

    def interrupt(self):
        """As Ctrl-C does: to the whole foreground group."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGINT)
        return self.finish(timeout=60)

    def json(self):
        assert self.finish().code == 0, self.err
        return json.loads(self.out)

    def failure(self):
        """The last line of a command that must fail without a traceback."""
        assert self.finish().code == 1, self.err
        assert "Traceback" not in self.err
        return self.err.splitlines()[-1]

    def processes(self):
        everyone = psutil.process_iter(["environ"])
        return [p for p in everyone if (p.info["environ"] or {}).get("PA3_TEST_MARK") == self.mark]


@contextmanager
def listening(*words, **options):
    """Run a command that listens on a port. Yield it and its address once it says it is ready."""
    port = ports.claim()
    command = Command(*words, "--port", port, **options)
    try:
        assert f"127.0.0.1:{port}" in command.process.stdout.readline()
        yield command, f"http://127.0.0.1:{port}"
    finally:
        command.interrupt()
    assert (command.code, command.strays) == (0, []), command.err


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)


def answers(url):
    with suppress(OSError), ports.direct.open(url, timeout=5):
        return True
    return False


def http(url, body=None, headers=None):
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json", **(headers or {})})
    try:
        response = ports.direct.open(request, timeout=60)
    except HTTPError as error:
        response = error
    with response:
        text = response.read().decode()
        return response.status, json.loads(text) if text.startswith("{") else text
