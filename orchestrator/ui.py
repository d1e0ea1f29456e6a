"""The MLflow UI on this store."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from corpora.errors import Pa3Error
from corpora.home import home
from orchestrator import ports, store
from orchestrator.processes import ending_descendants

_START_SECONDS = 120


@contextmanager
def running(port: int) -> Iterator[str]:
    """Yield the UI's address once it answers."""
    if store.is_server():
        raise Pa3Error("MLFLOW_TRACKING_URI names a server, which has its own UI at that address")
    ports.claim(port)
    store.connect()
    command = [sys.executable, "-m", "mlflow", "server", "--workers=1", "--no-serve-artifacts"]
    command += [f"--host={ports.LOOPBACK}", f"--port={port}"]
    settings = {
        "MLFLOW_BACKEND_STORE_URI": store.uri(),
        "MLFLOW_DEFAULT_ARTIFACT_ROOT": store.artifact_root(),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
    }
    log, url = home() / "ui.log", f"http://{ports.LOOPBACK}:{port}"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=os.environ | settings, cwd=home(), stdout=output, stderr=output
        )
    try:
        if not _answers(f"{url}/health", server):
            raise Pa3Error(f"the MLflow UI did not start; see {log}")
        yield url
    finally:
        with ending_descendants():
            server.terminate()


def links(url: str) -> dict[str, str]:
    """To each experiment's runs. The UI's front page is for tracing, and hides them."""
    return {
        found.name: f"{url}/#/experiments/{found.experiment_id}/runs?workflowType=machine_learning"
        for found in store.connect().search_experiments()
        if found.name != "Default"
    }


def _answers(url: str, server: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), ports.direct.open(url, timeout=5):
            return True
        time.sleep(0.2)
    return False
