"""Settings that suit the data's size and this machine, for a recipe that gives `minutes`."""

import os
from statistics import fmean
from typing import Any

from corpora import catalog
from corpora.dialogue import Corpus
from corpora.errors import Pa3Error
from models import hub
from models.recipe import Recipe
from orchestrator.dotted import merge
from orchestrator.spec import Sweep

_SMALL, _LARGE = "distilbert/distilgpt2", "openai-community/gpt2"
_EPOCHS_BY_REPLIES = ((2_000, 4), (20_000, 3))
_MIN_MESSAGES = 1000
_CHARACTERS_IN_A_TOKEN = 3
_START_SECONDS = 60
# Useful operations a second. That of full precision is measured, and the others are guesses.
_BF16_CORE, _FP32_CORE, _GPU = 8e10, 4e10, 3e12
_USEFUL_CORES = 16


def suited(sweep: Sweep) -> Sweep:
    """It fills in only what the recipe leaves unset, and always alike, so that a run resumes."""
    if sweep.backbone.kind != "causal":
        raise Pa3Error("`minutes` needs backbone.kind=causal; for other kinds, set minutes=null")
    assert sweep.minutes
    corpus = catalog.load_for_training(sweep.data, sweep.prepare)
    replies, budget = _replies(corpus), 60 * sweep.minutes
    changes: dict[str, Any] = {}
    if not sweep.backbone.pretrained:
        changes["backbone.pretrained"] = _LARGE if _speed() >= _GPU else _SMALL
    epoch = _epoch_seconds(sweep.recipe(changes), corpus)
    if "epochs" not in sweep.optim.model_fields_set:
        wanted = next((epochs for most, epochs in _EPOCHS_BY_REPLIES if replies <= most), 2)
        changes["optim.epochs"] = max(1, min(wanted, int(budget / epoch)))
        if epoch > budget and not corpus.public and "newest" not in sweep.prepare.model_fields_set:
            changes["prepare.newest"] = max(_MIN_MESSAGES, int(replies * budget / epoch))
    return Sweep.model_validate(merge(sweep.model_dump(), changes))


def describe(sweep: Sweep, corpus: Corpus) -> str:
    recipe, replies = sweep.recipe({}), _replies(corpus)
    optim = recipe.optim
    limit = (optim.max_steps or replies * optim.epochs) * optim.batch_size * optim.accumulate
    seconds = _epoch_seconds(recipe, corpus) * min(optim.epochs, limit / replies)
    minutes = round((_START_SECONDS + seconds * sweep.trial_count) / 60)
    only = f" from the newest {sweep.prepare.newest:,} messages" if sweep.prepare.newest else ""
    return (
        f"{recipe.backbone.checkpoint}, up to {optim.epochs} epoch(s) over {replies:,} replies"
        f"{only}. On this machine that takes about {minutes} minute(s)."
    )


def _replies(corpus: Corpus) -> int:
    return sum(len(dialogue.turns) - 1 for dialogue in corpus.splits["train"])


def _epoch_seconds(recipe: Recipe, corpus: Corpus) -> float:
    """Six operations for each weight and token. Only a reply's tokens reach the output layer."""
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(
        hub.fetch(recipe.backbone.checkpoint or _SMALL), trust_remote_code=False
    )
    characters = fmean(len(turn.speaker) + len(turn.text) for turn in corpus.turns("train"))
    turn = characters / _CHARACTERS_IN_A_TOKEN + 2
    tokens = min(recipe.context.tokens, recipe.context.turns * turn) + turn
    body = 12 * config.num_hidden_layers * config.hidden_size**2
    output = config.vocab_size * config.hidden_size
    return _replies(corpus) * 6 * (body * tokens + output * turn) / _speed()


def _speed() -> float:
    import torch

    from models.parts import default_device
    from models.training import precision

    if (device := default_device()).type == "cuda":
        return _GPU
    is_bf16 = precision.choose("auto", 768, device) == torch.bfloat16
    return (_BF16_CORE if is_bf16 else _FP32_CORE) * min(_USEFUL_CORES, os.process_cpu_count() or 1)
