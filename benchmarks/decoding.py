"""Replies to MaSaC's test set. The peer gets the same weights, with their trimmed vocabulary."""

from collections.abc import Iterator
from functools import partial
from itertools import batched
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import torch
from transformers import GenerationConfig

from benchmarks import work
from benchmarks.race import Facts, Race, Round, Target
from models import bundle
from models.decoding.batch import write
from models.decoding.jobs import Job
from models.model import Model
from models.recipe import Decoding


class _Way(NamedTuple):
    settings: Decoding
    samples: int
    cpu_prompts: int
    """In a round. A GPU gets them all."""


_WAYS = {
    "greedy": _Way(Decoding(temperature=0), 1, 64),
    "4 beams": _Way(Decoding(beams=4), 1, 32),
    "32 samples each": _Way(Decoding(true_lengths=False), 32, 4),
}
_PEER_ROWS = 1024 if work.ON_GPU else 32


def races() -> Iterator[Race]:
    folder = work.tuned_bart()
    for name, way in _WAYS.items():
        contenders = {"pa3": partial(_ours, folder, way), "generate()": partial(_peer, folder, way)}
        count = "all" if work.ON_GPU else way.cpu_prompts
        yield Race(
            f"Decoding {count} test prompts, {name}", contenders, [Target("pa3", "generate()", 2)]
        )


def _prompts(model: Model, way: _Way, seed: int) -> list[list[int]]:
    examples = work.masac().examples("test", model.card.recipe.context.turns)
    chosen = examples if work.ON_GPU else Random(seed).sample(examples, way.cpu_prompts)
    return [item.prompt for item in model.tokenise(chosen)]


def _ours(folder: Path, way: _Way) -> Round:
    model = bundle.load(folder)

    def decode(seed: int) -> Facts:
        jobs = [
            Job(p, None, way.settings, [None] * way.samples) for p in _prompts(model, way, seed)
        ]
        write(model.response, jobs)
        return {"tokens": fmean(len(reply.tokens) for job in jobs for reply in job.replies)}

    return decode


def _peer(folder: Path, way: _Way) -> Round:
    model, settings = bundle.load(folder, trainable=True), way.settings
    bart, end = model.response.backbone, model.response.backbone.vocabulary.end
    stock = bart.get_submodule("stock").to(torch.bfloat16 if work.ON_GPU else torch.float32)
    options = {"num_beams": settings.beams, "early_stopping": True} if settings.beams > 1 else {}
    if way.samples > 1:
        options = {"do_sample": True, "num_return_sequences": way.samples}
        options |= settings.model_dump(include={"temperature", "top_k"})
    config = GenerationConfig(
        min_new_tokens=settings.min_tokens,
        max_new_tokens=settings.max_tokens,
        suppress_tokens=bart.vocabulary.unspeakable,
        decoder_start_token_id=bart.reply_start[0],
        eos_token_id=end,
        pad_token_id=end,
        **options,
    )
    vars(stock)["generation_config"] = config

    def decode(seed: int) -> Facts:
        size, lengths = max(1, _PEER_ROWS // (way.samples * settings.beams)), []
        for batch in batched(sorted(_prompts(model, way, seed), key=len), size, strict=False):
            ids, mask = bart.pad(batch)
            opening = ids.new_tensor([bart.reply_start] * len(batch))
            written = stock.generate(ids, attention_mask=mask, decoder_input_ids=opening)  # type: ignore[operator]
            lengths += (written[:, len(bart.reply_start) :] != end).sum(1).tolist()
        return {"tokens": fmean(lengths)}

    return decode
