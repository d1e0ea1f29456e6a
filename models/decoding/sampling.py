"""Drawing each row's next token, under its own settings."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from models.decoding import forbidden
from models.decoding.jobs import Draft
from models.recipe import Decoding
from models.vocabulary import Vocabulary


def extend(
    drafts: Sequence[Draft], logits: Tensor, vocabulary: Vocabulary
) -> Iterator[tuple[int, Draft]]:
    """Yield each draft that took a token, after its row."""
    settings = [draft.job.settings for draft in drafts]
    draws = [draft.random.random() for draft in drafts if draft.random]
    for row, token in enumerate(_draw(logits, settings, draws, vocabulary.end)):
        draft = drafts[row]
        if draft.job.settings.never_say:
            token = _allowed(token, draft, logits[row], draws[row], vocabulary)
        if token == vocabulary.end:
            draft.ended = True
        else:
            draft.tokens.append(token)
            yield row, draft


def _allowed(token: int, draft: Draft, logits: Tensor, draw: float, vocabulary: Vocabulary) -> int:
    """Choose again while a token would complete a forbidden word, so no stream has to retract."""
    for _ in range(forbidden.MAX_REFUSALS):
        if not forbidden.completes(draft, token, vocabulary):
            return token
        logits[token] = -torch.inf
        (token,) = _draw(logits[None], [draft.job.settings], [draw], vocabulary.end)
    return vocabulary.end


def _draw(logits: Tensor, settings: Sequence[Decoding], draws: list[float], end: int) -> list[int]:
    """Pick, for each row, the token at which the cumulative probability reaches its draw."""
    counts = [min(one.top_k, logits.shape[1]) if one.temperature else 1 for one in settings]
    if max(counts) == 1:
        return logits.argmax(-1).tolist()
    apart = [one.true_lengths and count > 1 for one, count in zip(settings, counts, strict=True)]
    columns = [counts, [one.temperature or 1 for one in settings], draws, apart]
    count, temperature, draw, ends_apart = logits.new_tensor(columns, dtype=torch.double)[..., None]
    # Sharpening favours the likeliest token, which is often the end. So that is drawn first.
    ending = (logits[:, [end]] - logits.logsumexp(1, keepdim=True)).exp() * ends_apart
    others = logits.clone()
    others[:, [end]] = others[:, [end]].masked_fill(ends_apart > 0, -torch.inf)
    top, tokens = others.topk(max(counts))
    weights = ((top - top[:, :1]).double() / temperature).exp()
    cumulative = (weights * (torch.arange(top.shape[1], device=top.device) < count)).cumsum(-1)
    reach = (draw - ending) / (1 - ending) * cumulative[:, -1:]
    chosen = torch.searchsorted(cumulative, reach).clamp(max=top.shape[1] - 1)
    return tokens.gather(1, chosen).masked_fill(draw < ending, end)[:, 0].tolist()
