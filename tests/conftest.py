import os
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from transformers import BartConfig, BartForConditionalGeneration, RobertaConfig, RobertaModel

from corpora import catalog
from models.vocabulary import Vocabulary
from tests.helpers import tiny_recipe, train

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _private_state(tmp_path_factory):
    """No test touches the user's store or cluster."""
    os.environ["PA3_HOME"] = str(tmp_path_factory.mktemp("home"))
    for name in ("MLFLOW_TRACKING_URI", "RAY_ADDRESS"):
        os.environ.pop(name, None)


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
def pretrained(tmp_path_factory, sample):
    """Settings that name tiny random models of the real BART and RoBERTa classes."""
    vocabulary = Vocabulary.learn((turn.text for turn in sample.turns("train")), 400)
    torch.manual_seed(0)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    halves = {f"{half}_{k}": v for half in ("encoder", "decoder") for k, v in sizes.items()}
    stock = {
        "bart": BartForConditionalGeneration(
            BartConfig(vocab_size=400, d_model=16, init_std=0.3, **halves)
        ),
        "roberta": RobertaModel(
            RobertaConfig(
                vocab_size=400,
                hidden_size=16,
                num_hidden_layers=1,
                num_attention_heads=2,
                intermediate_size=32,
            )
        ),
    }
    changes = {}
    for part, (kind, model) in zip(("backbone", "personality"), stock.items(), strict=True):
        folder = tmp_path_factory.mktemp(kind)
        model.save_pretrained(folder)
        vocabulary.save(folder / "tokenizer.json")
        changes |= {f"{part}.kind": kind, f"{part}.pretrained": str(folder)}
    return changes


@pytest.fixture(params=["transformer", "bart"])
def family(request, pretrained):
    """Recipe changes for each backbone, with its usual personality encoder."""
    return pretrained if request.param == "bart" else {}
