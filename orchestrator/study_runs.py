"""A study's results in MLflow: figures alone, without any text or rater's name."""

import re
import time
from typing import Any

from orchestrator import store
from orchestrator.dotted import flatten

_EXPERIMENT = "studies"


def log(result: dict[str, Any]) -> str:
    """Give the new run's id."""
    client = store.connect()
    from mlflow.entities import Metric

    run = client.create_run(store.experiment(client, _EXPERIMENT), run_name=result["study"])
    now = int(time.time() * 1000)
    figures = [
        Metric(
            re.sub(r"[^\w.]+|\.\.+", "-", key.removeprefix("systems.")).strip("."), value, now, 0
        )
        for key, value in flatten(result).items()
        if isinstance(value, int | float)
    ]
    client.log_batch(run_id := run.info.run_id, metrics=figures)
    client.log_dict(run_id, result, "results.json")
    client.set_terminated(run_id)
    return run_id
