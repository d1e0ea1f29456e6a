"""A connection to Ray: the cluster at `RAY_ADDRESS`, or one that lives as long as the command."""

import logging
import os
import secrets
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from copy import deepcopy
from functools import partialmethod
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from corpora.errors import Pa3Error, one_line
from corpora.home import home
from orchestrator import local_mode, ports
from orchestrator.processes import ending_descendants

_WORKER_SETTINGS = {
    # A worker waits until its report is fetched, by default for up to two seconds.
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.25",
    "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",  # A process for each trial, which no fit asks.
}
_RUNTIME = {
    "env_vars": _WORKER_SETTINGS,
    # A submitted job's folder comes first on the import path, and may have its own `models`.
    "worker_process_setup_hook": "pa3.import_path.import_own_packages",
}


@contextmanager
def connected() -> Iterator[None]:
    address = os.environ.get("RAY_ADDRESS") or "local"
    if address == "local":
        os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
        options: dict[str, Any] = {"dashboard_port": ports.claim()}
    else:
        _check_reachable(address)
        options = {}
    # Started from the user's folder, Ray would put its modules on the workers' import path.
    with _session(address, home(), runtime_env=deepcopy(_RUNTIME), **options):
        yield


@contextmanager
def head(port: int) -> Iterator[str]:
    """Start a cluster that takes jobs. Yield the address to submit them to."""
    ports.claim(port)
    if not os.environ.keys() & {"RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"}:
        os.environ["RAY_AUTH_TOKEN_PATH"] = str(_users_token())
    # Jobs find `pa3` even if its environment was never activated.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    os.environ.pop("RAY_ADDRESS", None)
    with _session("local", Path.cwd(), dashboard_port=port):
        yield f"http://{ports.LOOPBACK}:{port}"


@contextmanager
def _session(address: str, folder: Path, **options: Any) -> Iterator[None]:
    local_mode.silence_telemetry()
    if address == "local" or address.startswith((ports.LOOPBACK, "localhost")):
        local_mode.stay_on_loopback()
    import ray

    # Ray prints its notices to standard output, which belongs to the command's result.
    with (home() / "ray.log").open("w") as log, redirect_stdout(log):
        try:
            _start(address, folder, options)
            yield
        finally:
            with ending_descendants():
                ray.shutdown()


def _start(address: str, folder: Path, options: dict[str, Any]) -> None:
    import ray
    from ray._private.parameter import RayParams

    # `ray.init` has no option for this port. With its fixed one, a second Ray takes no jobs.
    RayParams.__init__ = partialmethod(RayParams.__init__, dashboard_agent_listen_port=0)  # type: ignore[assignment, method-assign]
    on_terminate = signal.getsignal(signal.SIGTERM)
    try:
        with local_mode.private_home() if address == "local" else nullcontext(), chdir(folder):
            ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False, **options)
    except Exception as error:
        raise Pa3Error(f"could not start or join Ray ({address}): {one_line(error)}") from error
    signal.signal(signal.SIGTERM, on_terminate)  # Ray has put in its own handler.


def _check_reachable(address: str) -> None:
    """Ray itself retries for minutes."""
    if address == "auto":
        return
    if "://" in address:
        raise Pa3Error(
            f"RAY_ADDRESS is {address}, but pa3 needs the head's host:port; "
            "unset it, or send this command with `ray job submit`"
        )
    try:
        parts = urlsplit(f"//{address}")
        socket.create_connection((parts.hostname, parts.port or 0), timeout=5).close()
    except (OSError, ValueError) as error:
        raise Pa3Error(f"no Ray cluster answers at RAY_ADDRESS={address} ({error})") from None


def _users_token() -> Path:
    """The file in which `ray job submit` looks for the cluster's token."""
    path = Path.home() / ".ray" / "auth_token"
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32))
    return path
