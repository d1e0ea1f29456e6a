import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from corpora import catalog
from corpora.labelled import catalog as labelled
from models.catalog import BACKBONES
from tests.classify import helpers as classifying
from tests.helpers import tiny_recipe, train
from tests.stock import save_tiny_models

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs all that start Ray, since two clusters slow each other down."""
    for item in items:
        group = "ray" if item.get_closest_marker("ray") else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _private_state(tmp_path_factory):
    """No test touches the user's store or cluster."""
    os.environ["PA3_HOME"] = str(tmp_path_factory.mktemp("home"))
    for name in ("MLFLOW_TRACKING_URI", "RAY_ADDRESS"):
        os.environ.pop(name, None)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    torch.set_num_threads(1)  # Tests run side by side, and idle threads would spin.


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PA3_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def sample():
    return catalog.load("sample")


@pytest.fixture(scope="session")
def trained(tmp_path_factory, sample) -> Path:
    """A bundle that has begun to learn the sample."""
    folder = tmp_path_factory.mktemp("trained")
    train(tiny_recipe({"optim.max_steps": 60, "optim.lr": 1e-2}), sample, folder)
    return folder / "bundle"


@pytest.fixture(scope="session")
def reader(tmp_path_factory) -> Path:
    """A classifier of the sample's traits."""
    classifying.train(labelled.load("sample"), folder := tmp_path_factory.mktemp("reader"))
    return folder / "bundle"


@pytest.fixture(scope="session")
def stock(tmp_path_factory, sample):
    return save_tiny_models(tmp_path_factory.mktemp("stock"), sample)


@pytest.fixture(scope="session")
def families(stock):
    """Recipe changes for each backbone. BART comes with RoBERTa, as in the paper."""
    changes = {kind: {"backbone.kind": kind} for kind in BACKBONES}
    for kind in ("bart", "mbart", "t5", "causal"):
        changes[kind]["backbone.pretrained"] = stock[kind]
    changes["bart"] |= {"personality.kind": "roberta", "personality.pretrained": stock["roberta"]}
    return changes


@pytest.fixture(scope="session")
def pretrained(families):
    return families["bart"]


@pytest.fixture(params=BACKBONES)
def family(request, families):
    return families[request.param]


@pytest.fixture(scope="session")
def unanchored(sample):
    return replace(sample, traits={})


@pytest.fixture(scope="session")
def few(sample):
    """Fifteen dialogues in each split, and no anchors."""
    return replace(sample, splits={k: part[:15] for k, part in sample.splits.items()}, traits={})
