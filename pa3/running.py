"""Joining the parts for the commands that need Ray."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from corpora.dialogue import Corpus
from models.card import Card
from orchestrator import registry, sweeping
from orchestrator.spec import Sweep
from pa3.console import note
from pa3.progress import FitProgress


def sweep(spec: Sweep, corpus: Corpus, fresh: bool) -> dict[str, Any]:
    try:
        with FitProgress() as progress:
            return sweeping.run(spec, corpus, progress.trial, fresh)
    except KeyboardInterrupt:
        if not fresh:
            note("The same command resumes from the last checkpoints.")
        raise


@contextmanager
def server(model: registry.Located, port: int) -> Iterator[str]:
    from serve.server import running

    if not Card.load(model.folder).recipe.uses_trait:
        note(f"{model.name} uses no trait, so its replies give `trait: null`.")
    with running(model.folder, model.name, port) as url:
        yield url


def wait_for_interrupt() -> None:
    note("Press Ctrl-C to stop.")
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
