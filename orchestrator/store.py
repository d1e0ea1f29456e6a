"""The MLflow store: `MLFLOW_TRACKING_URI`, or SQLite under `PA3_HOME`."""

import logging
import os
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from filelock import FileLock

from corpora.errors import Pa3Error, one_line
from corpora.home import home
from orchestrator import local_mode

if TYPE_CHECKING:
    from mlflow import MlflowClient

_TRAINING_EXPERIMENT = {"mlflow.experimentKind": "custom_model_development"}


def uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{home() / 'mlflow.db'}"


def is_server() -> bool:
    return urlsplit(uri()).scheme in ("http", "https") or uri().startswith("databricks")


def may_hold_text(public: bool, asked: bool) -> bool:
    """A user's own text stays on this machine unless they ask."""
    return public or asked or urlsplit(uri()).scheme in ("sqlite", "file")


def artifact_root() -> str:
    """MLflow's own default is relative to the working folder."""
    return (home() / "artifacts").as_uri()


def lock() -> FileLock:
    """For what MLflow cannot do atomically: its first migration, and comparing champions."""
    return FileLock(home() / "mlflow.lock")


def connect() -> MlflowClient:
    local_mode.silence_telemetry()
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    import mlflow

    logging.getLogger("mlflow").setLevel(logging.ERROR)
    try:
        with lock():
            client = mlflow.MlflowClient(uri())
            client.search_experiments(max_results=1)
    except Exception as error:
        raise Pa3Error(f"cannot open the MLflow store: {one_line(error)}") from error
    return client


def experiment(client: MlflowClient, name: str) -> str:
    """Give its id, creating or restoring it if need be."""
    with lock():
        if (found := client.get_experiment_by_name(name)) is None:
            location = None if is_server() else artifact_root()
            return client.create_experiment(name, location, _TRAINING_EXPERIMENT)
    if found.lifecycle_stage == "deleted":
        client.restore_experiment(found.experiment_id)
    return found.experiment_id
