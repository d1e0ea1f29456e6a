"""The data and the models that the races share."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers

from corpora import catalog
from corpora.dialogue import Corpus
from corpora.home import home
from models import hub
from models.parts import default_device
from models.recipe import Recipe
from models.training import loop, precision
from models.training.report import BUNDLE_FOLDER
from models.vocabulary import Vocabulary
from orchestrator.dotted import merge

BART = "facebook/bart-base"
DEVICE = default_device()
ON_GPU = DEVICE.type == "cuda"
IN_BF16 = precision.choose("auto", 768, DEVICE) == torch.bfloat16
PLAIN = {"fusion.kind": "none"}
PA3 = {"fusion.kind": "pa3", "personality.source": "speaker"}
"""One trait for each example, and no personality model."""

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@cache
def masac() -> Corpus:
    return catalog.load("masac")


def recipe(changes: Mapping[str, Any]) -> Recipe:
    usual = {
        "data": "masac",
        "backbone": {"kind": "bart"},
        "optim": {"lr": 1e-4, "epochs": 1, "warmup": 0},
    }
    return Recipe(**merge(usual, changes))


def stock_bart(name: str = BART, **changes: Any) -> tuple[Any, Vocabulary]:
    """As `transformers` loads it, with the dropouts that pa3 uses and no decoding defaults."""
    folder = hub.fetch(name)
    model: Any = transformers.BartForConditionalGeneration.from_pretrained(
        folder, dtype=torch.float32, attention_dropout=0.0, activation_dropout=0.0, **changes
    )
    model.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=2, eos_token_id=2, pad_token_id=1
    )
    return model.to(DEVICE), Vocabulary.load(folder / "tokenizer.json")


def tuned_bart() -> Path:
    """Fitted for just long enough to end its replies. It is kept for the next run."""
    folder = home() / "benchmarks" / "tuned-bart"
    if not (folder / BUNDLE_FOLDER).exists():
        brief = recipe(PLAIN | {"optim": {"batch_size": 8, "max_steps": 64}})
        splits = {**masac().splits, "validation": masac().splits["validation"][:8]}
        list(loop.fit(brief, Corpus("masac", splits, ""), folder, DEVICE))
    return folder / BUNDLE_FOLDER
