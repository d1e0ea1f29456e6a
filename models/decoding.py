"""The one decoder loop."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor

from models.recipe import Decoding
from models.response import ResponseModel


@torch.inference_mode()
def generate(
    model: ResponseModel,
    prompts: Sequence[list[int]],
    choice: Tensor | None,
    settings: Decoding,
    seeds: Sequence[int | None],
) -> list[list[int]]:
    """Write a reply to each prompt. Each row has its own random numbers, and leaves when done."""
    backbone, vocabulary = model.backbone, model.backbone.vocabulary
    state = model.start(model.encode(prompts), choice)
    randoms = [Random(seed) for seed in seeds]
    replies: list[list[int]] = [[] for _ in prompts]
    active = list(range(len(prompts)))
    ids = torch.tensor([backbone.reply_start] * len(prompts), device=backbone.device)
    for length in range(settings.max_tokens):
        logits = backbone.logits(backbone.decode(ids, state)[:, -1])[:, : vocabulary.size]
        logits[:, vocabulary.unspeakable] = -torch.inf
        if length < settings.min_tokens:
            logits[:, vocabulary.end] = -torch.inf
        tokens = _choose(logits, settings, [randoms[row].random() for row in active])
        going = [(i, token) for i, token in enumerate(tokens.tolist()) if token != vocabulary.end]
        if not going:
            break
        for index, token in going:
            replies[active[index]].append(token)
        if len(going) < len(active):
            rows = torch.tensor([index for index, _ in going], device=backbone.device)
            state.select(rows)
            tokens, active = tokens[rows], [active[index] for index, _ in going]
        ids = tokens[:, None]
    return replies


def _choose(logits: Tensor, settings: Decoding, draws: list[float]) -> Tensor:
    """Pick, for each row, the token at which the cumulative probability reaches its draw."""
    if settings.temperature == 0:
        return logits.argmax(-1)
    top, tokens = logits.topk(min(settings.top_k, logits.shape[-1]))
    cumulative = ((top - top[:, :1]).double() / settings.temperature).exp().cumsum(-1)
    reach = cumulative.new_tensor(draws)[:, None] * cumulative[:, -1:]
    return tokens.gather(1, torch.searchsorted(cumulative, reach))[:, 0]
