import os
import subprocess
import sys

import pytest

from orchestrator import local_mode, ports
from orchestrator.processes import ending_descendants
from tests.commands import answers, wait_until


@pytest.fixture(scope="package")
def _server_url(tmp_path_factory):
    local_mode.silence_telemetry()
    port = ports.claim()
    server = subprocess.Popen(
        [sys.executable, "-m", "mlflow", "server", "--workers=1", f"--port={port}"],
        cwd=tmp_path_factory.mktemp("mlflow"),
        env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
    )
    try:
        wait_until(lambda: answers(f"http://127.0.0.1:{port}/health"))
        yield f"http://127.0.0.1:{port}"
    finally:
        with ending_descendants():
            server.terminate()


@pytest.fixture
def mlflow_server(_server_url, home, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", _server_url)
