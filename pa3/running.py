"""Joining the parts for the commands that need Ray."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from corpora.catalog import AnyCorpus
from corpora.dialogue import Corpus
from models.lineup import Lineup
from orchestrator import sizing, sweeping
from orchestrator.spec import AnySweep, Sweep
from pa3 import views
from pa3.console import note
from pa3.progress import FitProgress


def prepare(spec: AnySweep) -> AnyCorpus:
    corpus = sweeping.prepare(spec)
    if isinstance(spec, Sweep) and isinstance(corpus, Corpus):
        views.masked(corpus.masked, note)
        if not corpus.public and any(recipe.recall.ngrams for recipe in spec.variants()):
            note("With recall.ngrams, whoever gets the bundle can read the training text from it.")
        if spec.minutes:
            note(sizing.describe(spec, corpus))
    return corpus


def sweep(spec: AnySweep, corpus: AnyCorpus, fresh: bool) -> dict[str, Any]:
    try:
        with FitProgress() as progress:
            return sweeping.run(spec, corpus, progress.trial, fresh)
    except KeyboardInterrupt:
        if not fresh:
            note("The same command resumes from the last checkpoints.")
        raise


@contextmanager
def server(lineup: Lineup, port: int) -> Iterator[str]:
    from serve.server import running

    if lineup.card and not lineup.card.recipe.uses_trait:
        note(f"{lineup.name} uses no trait, so its replies give `trait: null`.")
    with running(lineup, port) as url:
        yield url


def wait_for_interrupt() -> None:
    note("Press Ctrl-C to stop.")
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
