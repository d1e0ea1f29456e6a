"""Fine-tuning BART-base on MaSaC."""

import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import batched
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import torch
from transformers.trainer_pt_utils import get_length_grouped_indices

from benchmarks import trainer, work
from benchmarks.race import Facts, Race, Round, Target
from corpora.dialogue import Corpus, Example, Split
from models import hub
from models.recipe import Recipe
from models.training import loop
from models.training.updater import Updater
from models.vocabulary import Vocabulary

_CPU_STEPS = {4: 16, 32: 2}  # A GPU runs the whole epoch.
_CPU_VALIDATED = 64


def races() -> Iterator[Race]:
    for size in (4, 32):
        peers = {"Seq2SeqTrainer": partial(_peer, size, False)}
        if work.ON_GPU:
            peers["Seq2SeqTrainer, compiled"] = partial(_peer, size, True)
        ours = {"pa3": partial(_ours, size, work.PLAIN), "with PA3": partial(_ours, size, work.PA3)}
        targets = [Target("pa3", peer, 2 if work.ON_GPU else 1.5) for peer in peers]
        count = len(_excerpt(size, 0).chosen["train"])
        title = f"Fine-tuning on {count:,} examples, batch {size}"
        yield Race(title, ours | peers, [*targets, Target("with PA3", "pa3", 1 / 1.1)])


@dataclass(frozen=True)
class _Excerpt(Corpus):
    """All of MaSaC's vocabulary, but only some of its examples."""

    chosen: Mapping[Split, list[Example]] = field(default_factory=dict)

    def examples(self, split: Split, context_turns: int) -> list[Example]:
        return self.chosen[split]


def _excerpt(size: int, seed: int) -> _Excerpt:
    """Random batches of the peer's own length-grouped epoch, so that its padding is the usual."""
    corpus, context, random = work.masac(), work.recipe({}).context, Random(seed)
    examples, held_out = (corpus.examples(s, context.turns) for s in ("train", "validation"))
    vocabulary = Vocabulary.load(hub.fetch(work.BART) / "tokenizer.json")
    lengths = [len(prompt) for prompt in vocabulary.prompts(examples, context.tokens)]
    order = get_length_grouped_indices(lengths, size, generator=torch.manual_seed(seed))
    epoch = [batch for batch in batched(order, size, strict=False) if len(batch) == size]
    batches = random.sample(epoch, len(epoch) if work.ON_GPU else _CPU_STEPS[size])
    chosen: dict[Split, list[Example]] = {
        "train": [examples[index] for batch in batches for index in batch],
        "validation": held_out if work.ON_GPU else random.sample(held_out, _CPU_VALIDATED),
    }
    return _Excerpt(corpus.name, corpus.splits, corpus.split_method, chosen=chosen)


def _recipe(size: int, seed: int, changes: Mapping[str, Any]) -> Recipe:
    return work.recipe({"seed": seed, "optim.batch_size": size, **changes})


def _ours(size: int, changes: Mapping[str, Any]) -> Round:
    def fit(seed: int) -> Facts:
        times, step = [], Updater.step

        def timed(self: Updater, number: int, batches: Any) -> torch.Tensor:
            times.append(time.perf_counter())
            nats = step(self, number, batches)
            if number == self.total_steps:
                nats.item()  # Waits for a GPU.
                times.append(time.perf_counter())
            return nats

        with tempfile.TemporaryDirectory() as folder, patch.object(Updater, "step", timed):
            recipe = _recipe(size, seed, changes)
            *_, last = loop.fit(recipe, _excerpt(size, seed), Path(folder), work.DEVICE)
        assert last.validation
        return {"seconds": times[-1] - times[0], "bits per byte": last.validation.loss}

    return fit


def _peer(size: int, compiled: bool) -> Round:
    def fit(seed: int) -> Facts:
        (model, vocabulary), recipe = work.stock_bart(), _recipe(size, seed, {})
        chosen = _excerpt(size, seed).chosen
        facts = trainer.train(
            model,
            trainer.rows(chosen["train"], vocabulary, recipe),
            recipe,
            train_sampling_strategy="sequential",  # They are grouped already.
            bf16=work.IN_BF16,
            torch_compile=compiled,
        )
        bits = trainer.bits_per_byte(model, chosen["validation"], vocabulary, recipe)
        return facts | {"bits per byte": bits}

    return fit
