"""Deploying a bundle on the connected Ray cluster."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ray
from ray import serve

from corpora.errors import Pa3Error
from models.lineup import Lineup
from serve.api import Ingress
from serve.deployments import ClassifierDeployment, PersonalityDeployment, ResponseDeployment

_APPLICATION = "pa3"
_HOST = "127.0.0.1"
_QUIET = {"log_level": "WARNING", "enable_access_log": False}


def application(lineup: Lineup) -> serve.Application:
    """No replica reserves a CPU, so that they all fit on the smallest machine."""
    gpus = 0.25 if ray.cluster_resources().get("GPU") else 0

    def bind(deployment: Any, *arguments: Any, gpus: float = gpus) -> serve.Application:
        resources = {"num_cpus": 0, "num_gpus": gpus}
        options = deployment.options(ray_actor_options=resources, max_constructor_retry_count=1)
        return options.bind(*arguments)

    card = lineup.card
    return bind(
        Ingress,
        lineup,
        bind(ResponseDeployment, lineup.folder) if card else None,
        bind(PersonalityDeployment, lineup.folder) if card and card.recipe.uses_trait else None,
        bind(ClassifierDeployment, lineup.classifiers) if lineup.classifiers else None,
        gpus=0,
    )


@contextmanager
def running(lineup: Lineup, port: int) -> Iterator[str]:
    """Yield the server's address once its models are loaded."""
    logging.getLogger("ray.serve").disabled = True
    if serve.status().applications:
        raise Pa3Error("Ray Serve already runs on this cluster; unset RAY_ADDRESS to serve locally")
    serve.start(http_options={"host": _HOST, "port": port}, logging_config=_QUIET)
    try:
        try:
            serve.run(application(lineup), name=_APPLICATION, logging_config=_QUIET)
        except RuntimeError as error:
            cause = str(error).strip().splitlines()[-1].split("Pa3Error: ")[-1]
            raise Pa3Error(f"could not serve {lineup.name}: {cause}") from error
        yield f"http://{_HOST}:{port}"
    finally:
        serve.shutdown()
