"""The one decoder loop."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor

from models import forbidden
from models.recipe import Decoding
from models.response import ResponseModel
from models.survivors import Survivors
from models.vocabulary import Vocabulary

_MAX_REFUSALS = 100


def generate(
    model: ResponseModel,
    prompts: Sequence[list[int]],
    choice: Tensor | None,
    settings: Decoding,
    seeds: Sequence[int | None],
) -> list[list[int]]:
    """Write a reply to each prompt."""
    *_, replies = steps(model, prompts, choice, settings, seeds)
    return replies


@torch.inference_mode()
def steps(
    model: ResponseModel,
    prompts: Sequence[list[int]],
    choice: Tensor | None,
    settings: Decoding,
    seeds: Sequence[int | None],
) -> Iterator[list[list[int]]]:
    """Yield the replies so far. Each row has its own random numbers, and leaves when done."""
    backbone, vocabulary = model.backbone, model.backbone.vocabulary
    encoded = model.encode(prompts)
    state, speakers = model.start(encoded, choice), encoded.speakers
    randoms = [Random(seed) for seed in seeds]
    replies: list[list[int]] = [[] for _ in prompts]
    active = list(range(len(prompts)))
    ids = torch.tensor([backbone.reply_start] * len(prompts), device=backbone.device)
    for length in range(settings.max_tokens):
        logits = model.logits(backbone.decode(ids, state)[:, -1], speakers)[:, : vocabulary.size]
        logits[:, vocabulary.unspeakable] = -torch.inf
        if length < settings.min_tokens:
            logits[:, vocabulary.end] = -torch.inf
        draws = [randoms[row].random() for row in active]
        tokens = _choose(logits, settings, draws)
        for index, row in enumerate(active) if settings.never_say else ():
            tokens[index] = _allowed(
                logits[index], settings, draws[index], replies[row], vocabulary
            )
        going = [(i, token) for i, token in enumerate(tokens.tolist()) if token != vocabulary.end]
        for index, token in going:
            replies[active[index]].append(token)
        yield replies
        if not going:
            break
        if len(going) < len(active):
            survivors = Survivors([index for index, _ in going], backbone.device)
            state.keep(survivors)
            tokens, speakers = survivors.of(tokens), survivors.of(speakers)
            active = [active[index] for index in survivors.order]
        ids = tokens[:, None]


def _allowed(
    logits: Tensor, settings: Decoding, draw: float, reply: list[int], vocabulary: Vocabulary
) -> int:
    """Choose again while a token would complete a forbidden word, so no stream has to retract."""
    is_forbidden = forbidden.finder(settings.never_say)
    for _ in range(_MAX_REFUSALS):
        token = int(_choose(logits[None], settings, [draw]))
        if token == vocabulary.end or not is_forbidden(vocabulary.decode([*reply, token])):
            return token
        logits[token] = -torch.inf
    return vocabulary.end


def _choose(logits: Tensor, settings: Decoding, draws: list[float]) -> Tensor:
    """Pick, for each row, the token at which the cumulative probability reaches its draw."""
    if settings.temperature == 0:
        return logits.argmax(-1)
    top, tokens = logits.topk(min(settings.top_k, logits.shape[-1]))
    cumulative = ((top - top[:, :1]).double() / settings.temperature).exp().cumsum(-1)
    reach = cumulative.new_tensor(draws)[:, None] * cumulative[:, -1:]
    return tokens.gather(1, torch.searchsorted(cumulative, reach))[:, 0]
