"""The public Python names."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from corpora.errors import Pa3Error
from models.bot import Bot
from models.bundle import default_device
from models.training import loop
from models.training.report import BUNDLE_FOLDER
from orchestrator import registry, spec_files, sweeping
from pa3.progress import FitProgress

__all__ = ["Pa3Error", "fit", "load"]


def load(model: str | os.PathLike[str]) -> Bot:
    """Load a bundle folder, or `name@alias` from the registry."""
    return Bot(*registry.locate(os.fspath(model)))


def fit(
    recipe: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    overrides: Mapping[str, Any] | None = None,
) -> Path:
    """Train in this process, without Ray or MLflow, and return the bundle's path.

    `folder` holds the checkpoint, so the same call resumes an interrupted fit.
    """
    sweep = spec_files.load(os.fspath(recipe), overrides or {}, single=True)
    corpus, place = sweeping.prepare(sweep), Path(folder).expanduser().resolve()
    with FitProgress() as progress:
        for report in loop.fit(sweep.recipe({}), corpus, place, default_device()):
            progress.report(sweep.name, report)
    return place / BUNDLE_FOLDER
