"""Registered models: one for each task and data set, whose `champion` is its best version."""

import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from corpora.catalog import AnyCorpus
from corpora.errors import Pa3Error, suggest
from corpora.home import home
from corpora.labelled.passages import Labelled
from orchestrator import interrupts, store

if TYPE_CHECKING:
    from mlflow import MlflowClient

CHAMPION = "champion"
_DATA = "data_fingerprint"


class Registration(NamedTuple):
    name: str
    version: int
    champion_version: int
    champion_loss: float


class Located(NamedTuple):
    folder: Path
    name: str


def model_name(corpus: AnyCorpus) -> str:
    task = "classify-" if isinstance(corpus, Labelled) else "respond-"
    return task + (re.sub(r"\W+", "-", corpus.name).strip("-").lower()[:80] or "data")


def register(
    corpus: AnyCorpus, run_id: str, bundle: Path, metric: str, loss: float
) -> Registration:
    """Register a sweep's winner. It becomes champion only if it beats the present one."""
    client = store.connect()
    client.log_artifacts(run_id, str(bundle), "bundle")
    with store.lock(), interrupts.deferred():
        model = _model_for(client, corpus)
        known = client.search_model_versions(f"run_id = '{run_id}'")
        source = f"{client.get_run(run_id).info.artifact_uri}/bundle"
        tags = {metric: repr(loss)}
        new = known[0] if known else client.create_model_version(model.name, source, run_id, tags)
        holder = model.aliases.get(CHAMPION)
        champion = client.get_model_version(model.name, holder) if holder else None
        if champion is None or loss < float(champion.tags[metric]):
            client.set_registered_model_alias(model.name, CHAMPION, new.version)
            champion = new
    best = float(champion.tags[metric])
    return Registration(model.name, int(new.version), int(champion.version), best)


def locate(model: str) -> Located:
    """Find the bundle of a folder, of `name@alias` or of `name@version`."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return Located(folder.resolve(), folder.resolve().name)
    name, at, alias = model.rpartition("@")
    if not at:
        is_name = model.startswith(("respond-", "classify-"))
        example = f"{model if is_name else 'respond-masac'}@{CHAMPION}"
        raise Pa3Error(f"{model} is neither a bundle folder nor name@alias, such as {example}")
    client = store.connect()
    if (found := _find(client, name)) is None:
        names = [registered.name for registered in client.search_registered_models()]
        advice = suggest(name, names) if names else "run `pa3 train` or `pa3 sweep` first"
        raise Pa3Error(f"no model is registered as {name!r}; {advice}")
    versions = {str(v.version): v for v in client.search_model_versions(f"name = '{found.name}'")}
    if (version := versions.get(str(found.aliases.get(alias, alias)))) is None:
        choices = suggest(alias, [*found.aliases, *versions])
        raise Pa3Error(f"{name} has no alias or version {alias!r}; {choices}")
    return Located(_files(client, version), f"{name}@{version.version}")


def champion_classifiers() -> list[Located]:
    """Of a table that was corrected and trained on again, only the newest."""
    found = store.connect().search_registered_models("name LIKE 'classify-%'")
    newest = {
        model.name.removesuffix(f"-{model.tags.get(_DATA, '')[:8]}"): model.name
        for model in sorted(found, key=lambda model: model.last_updated_timestamp)
        if CHAMPION in model.aliases
    }
    if not newest:
        raise Pa3Error(
            "no classifier is registered; give --model, or run `pa3 train ngrams --data essays`"
        )
    return [locate(f"{name}@{CHAMPION}") for name in sorted(newest.values())]


def _find(client: MlflowClient, name: str) -> Any:
    from mlflow import MlflowException

    try:
        return client.get_registered_model(name)
    except MlflowException as error:
        if error.error_code in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            return None
        raise


def _model_for(client: MlflowClient, corpus: AnyCorpus) -> Any:
    """Other data gets its own name: its scores do not compare, and lines may have been removed."""
    fingerprint, name = corpus.fingerprint(), model_name(corpus)
    model = _find(client, name)
    if model and model.tags.get(_DATA) != fingerprint:
        name = f"{name}-{fingerprint[:8]}"
        model = _find(client, name)
    return model or client.create_registered_model(name, {_DATA: fingerprint})


def _files(client: MlflowClient, version: Any) -> Path:
    source = urlsplit(version.source)
    if source.scheme == "file":
        if not (local := Path(url2pathname(source.path))).is_dir():
            raise Pa3Error(f"{local} is gone; if it has moved, give the bundle's new folder")
        return local
    cached = home() / "downloads" / version.run_id
    if not cached.exists():
        cached.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
            Path(client.download_artifacts(version.run_id, "bundle", scratch)).rename(cached)
    return cached
