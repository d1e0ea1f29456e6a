"""The settings under which nothing leaves this machine.

Ray and MLflow read them on import, so they are applied before either is imported.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpora.home import home

_NO_TELEMETRY = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled://",  # Otherwise "disabled" itself is reported.
}
_INTERFACE = "lo0" if sys.platform == "darwin" else "lo"
_LOOPBACK = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Also skips the lookup of a public address.
    "GLOO_SOCKET_IFNAME": _INTERFACE,
    "NCCL_SOCKET_IFNAME": _INTERFACE,
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Otherwise each worker rebuilds the environment.
}


def silence_telemetry() -> None:
    os.environ.update(_NO_TELEMETRY)


def stay_on_loopback() -> None:
    os.environ.update(_LOOPBACK)


@contextmanager
def private_home() -> Iterator[None]:
    """Give the processes started inside a home folder that holds an empty cluster file.

    Without that file, Ray's dashboard probes the clouds' metadata addresses.
    """
    folder = home() / "ray-home"
    folder.mkdir(exist_ok=True)
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    real = Path.home()
    cache = Path(os.environ.get("XDG_CACHE_HOME", real / ".cache"))
    os.environ.setdefault("HF_HOME", str(cache / "huggingface"))
    os.environ["PA3_HOME"] = str(home())
    if data := os.environ.get("PA3_DATA"):
        os.environ["PA3_DATA"] = str(Path(data).expanduser().resolve())
    os.environ["HOME"] = str(folder)
    try:
        yield
    finally:
        os.environ["HOME"] = str(real)
