"""Beam search. It stops once as many replies have ended as there are beams."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from torch import Tensor

from models.decoding import forbidden
from models.decoding.jobs import Draft, Job
from models.vocabulary import Vocabulary

_Option = tuple[float, int, int]  # The log-probability, the row and the token.


def extend(
    drafts: Sequence[Draft], log_probabilities: Tensor, vocabulary: Vocabulary
) -> Iterator[tuple[int, Draft]]:
    """Yield each new beam, after the row that it grew from."""
    spare = forbidden.MAX_REFUSALS * any(draft.job.settings.never_say for draft in drafts)
    widest = 2 * max(draft.job.settings.beams for draft in drafts) + spare
    top = log_probabilities.topk(min(widest, log_probabilities.shape[1]))
    options: defaultdict[Job, list[_Option]] = defaultdict(list)
    for row, (scores, tokens) in enumerate(zip(*(half.tolist() for half in top), strict=True)):
        draft = drafts[row]
        allowed = (
            (draft.log_probability + score, row, token)
            for score, token in zip(scores, tokens, strict=True)
            if score > -math.inf and not forbidden.completes(draft, token, vocabulary)
        )
        best = list(islice(allowed, 2 * draft.job.settings.beams))
        options[draft.job] += best or [(-math.inf, row, vocabulary.end)]
    for job, found in options.items():
        yield from _best(job, sorted(found, reverse=True), drafts, vocabulary.end)


def _best(
    job: Job, options: list[_Option], drafts: Sequence[Draft], end: int
) -> list[tuple[int, Draft]]:
    width, going = job.settings.beams, list[tuple[int, Draft]]()
    for rank, (score, row, token) in enumerate(options):
        tokens = drafts[row].tokens if token == end else [*drafts[row].tokens, token]
        beam = Draft(job, tokens, log_probability=score, ended=token == end)
        if beam.ended or len(tokens) == job.settings.max_tokens:
            job.replies += [beam] * (rank < width)
        elif len(going) < width:
            going.append((row, beam))
        else:
            break
    if going and len(job.replies) < width:
        return going
    job.replies = [max(job.replies, key=_per_token)]
    return []


def _per_token(beam: Draft) -> float:
    return beam.log_probability / (len(beam.tokens) + beam.ended)
