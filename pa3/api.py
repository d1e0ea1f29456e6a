"""The public Python names."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from corpora.errors import Pa3Error
from corpora.labelled.passages import Labelled
from models.bot import Bot
from models.classify.panel import Panel
from models.lineup import Lineup
from models.parts import default_device
from models.training import loop
from models.training.report import BUNDLE_FOLDER
from orchestrator import registry, spec_files
from pa3 import running
from pa3.progress import FitProgress

__all__ = ["Pa3Error", "fit", "load"]

Place = str | os.PathLike[str]


def load(model: Place, classifiers: Sequence[Place] = (), never_say: Sequence[str] = ()) -> Any:
    """Load a bundle folder, or `name@alias` from the registry.

    A classifier has only `personality`. Beside a model that replies, `classifiers` can steer it.
    """
    first, *rest = (registry.locate(os.fspath(one)) for one in (model, *classifiers))
    lineup = Lineup.of(first, rest, never_say)
    return Bot(lineup) if lineup.card else Panel(lineup.classifiers)


def fit(
    recipe: Place,
    folder: Place,
    overrides: Mapping[str, Any] | None = None,
) -> Path:
    """Train in this process, without Ray or MLflow, and return the bundle's path.

    `folder` holds the checkpoint, so the same call resumes an interrupted fit.
    """
    sweep = spec_files.load(os.fspath(recipe), overrides or {}, single=True)
    corpus, place = running.prepare(sweep), Path(folder).expanduser().resolve()
    settings: Any = sweep.recipe({})
    if isinstance(corpus, Labelled):
        from models.classify import crossval

        reports = crossval.fit(settings, corpus, place)
    else:
        reports = loop.fit(settings, corpus, place, default_device())
    with FitProgress() as progress:
        for report in reports:
            progress.report(sweep.name, report)
    return place / BUNDLE_FOLDER
