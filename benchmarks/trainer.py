"""The peer in training: `Seq2SeqTrainer` with fused AdamW, length grouping and mixed precision."""

import math
import tempfile
import time
from collections.abc import Sequence
from typing import Any

import torch
from transformers import Seq2SeqTrainer, Seq2SeqTrainingArguments
from transformers.trainer_callback import PrinterCallback, TrainerCallback

from benchmarks.race import Facts
from corpora.dialogue import Example
from models.padding import pad
from models.recipe import Recipe
from models.vocabulary import Vocabulary

_IGNORED = -100
_CPU = torch.device("cpu")
Row = dict[str, list[int]]


def rows(examples: Sequence[Example], vocabulary: Vocabulary, recipe: Recipe) -> list[Row]:
    """The very tokens that pa3 reads and predicts."""
    prompts = vocabulary.prompts(examples, recipe.context.tokens)
    replies, end = vocabulary.encode(example.reply for example in examples), vocabulary.end
    return [
        {
            "input_ids": prompt,
            "decoder_input_ids": [end, vocabulary.start, *reply],
            "labels": [_IGNORED, *reply, end],
        }
        for prompt, reply in zip(prompts, replies, strict=True)
    ]


def collate(batch: Sequence[Row]) -> dict[str, torch.Tensor]:
    prompts = pad([row["input_ids"] for row in batch], 1, _CPU)
    return {
        "input_ids": prompts.ids,
        "attention_mask": prompts.mask,
        "decoder_input_ids": pad([row["decoder_input_ids"] for row in batch], 1, _CPU).ids,
        "labels": pad([row["labels"] for row in batch], _IGNORED, _CPU).ids,
    }


def train(model: Any, data: list[Row], recipe: Recipe, **options: Any) -> Facts:
    optim = recipe.optim
    with tempfile.TemporaryDirectory() as folder:
        arguments = Seq2SeqTrainingArguments(
            folder,
            per_device_train_batch_size=optim.batch_size,
            num_train_epochs=optim.epochs,
            max_steps=optim.max_steps or -1,
            learning_rate=optim.lr,
            warmup_steps=optim.warmup,
            weight_decay=optim.weight_decay,
            adam_beta2=0.98,
            optim="adamw_torch_fused",
            seed=recipe.seed,
            use_cpu=model.device.type == "cpu",
            save_strategy="no",
            logging_strategy="no",
            disable_tqdm=True,
            report_to="none",
            **options,
        )
        trainer = Seq2SeqTrainer(model, arguments, collate, data)
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(clock := _Clock())
        trainer.train()
    return {"seconds": time.perf_counter() - clock.starts[0]}


class _Clock(TrainerCallback):
    def __init__(self) -> None:
        self.starts: list[float] = []

    def on_step_begin(self, *_: Any, **__: Any) -> None:
        self.starts.append(time.perf_counter())


@torch.no_grad()
def bits_per_byte(
    model: Any, examples: Sequence[Example], vocabulary: Vocabulary, recipe: Recipe
) -> float:
    data = sorted(rows(examples, vocabulary, recipe), key=lambda row: len(row["labels"]))
    nats = 0.0
    for start in range(0, len(data), 32):
        batch = {k: v.to(model.device) for k, v in collate(data[start : start + 32]).items()}
        nats += model.eval()(**batch).loss.item() * (batch["labels"] != _IGNORED).sum().item()
    return nats / math.log(2) / sum(len(example.reply.encode()) for example in examples)
