"""The one decoder loop. Jobs join between any two steps, and rows leave as soon as they end."""

from collections.abc import Sequence

import torch
from torch import Tensor

from models.backbones.base import DecoderState
from models.backbones.rows import Rows, in_place
from models.decoding import beams, sampling
from models.decoding.jobs import Draft, Job
from models.padding import Padded
from models.response import Cues, ResponseModel

_MAX_ROWS = 256
_MAX_CACHED_NUMBERS = 2**27  # Of the prompts' keys. Their values take as much again.
_ENCODED_TOKENS = 2048  # At a time. More would only add padding and memory.


class Batch:
    _cues: Cues  # Of the rows, while there are any.

    def __init__(self, model: ResponseModel) -> None:
        self._model, self._vocabulary = model, model.backbone.vocabulary
        self._device = model.backbone.device
        self._drafts: list[Draft] = []
        self._state: DecoderState | None = None
        self._unspeakable = torch.zeros(self._vocabulary.size, device=self._device)
        self._unspeakable[self._vocabulary.unspeakable] = -torch.inf

    def __len__(self) -> int:
        return len(self._drafts)

    @torch.inference_mode()
    def step(self, joining: Sequence[Job] = ()) -> None:
        """Give every row its next token, and the joining jobs their first."""
        logits = []
        if self._state is not None:
            ids = torch.tensor([draft.tokens[-1:] for draft in self._drafts], device=self._device)
            self._cues = self._cues.after(ids)
            logits.append(self._read(ids, self._state, self._cues))
        if joining:
            logits.append(self._admit(joining))
        jobs = {draft.job for draft in self._drafts}
        self._keep(self._extend(torch.cat(logits)))
        for job in jobs - {draft.job for draft in self._drafts}:
            job.done = True

    def _read(self, ids: Tensor, state: DecoderState, cues: Cues) -> Tensor:
        backbone = self._model.backbone
        states = backbone.decode(Padded(ids, torch.ones_like(ids, dtype=torch.bool)), state)
        logits = self._model.leaning(backbone.logits(states[:, -1]), cues)
        return logits[:, : self._vocabulary.size]

    def _admit(self, jobs: Sequence[Job]) -> Tensor:
        """Each prompt is read once, however many samples it gets."""
        model = self._model
        encoded = model.encode([job.prompt for job in jobs], [job.trail for job in jobs])
        state = model.start(encoded, model.choice([job.label for job in jobs]))
        opening = torch.tensor([model.backbone.reply_start] * len(jobs), device=self._device)
        logits = self._read(opening, state, encoded.cues)
        pairs = [(row, draft) for row, job in enumerate(jobs) for draft in job.drafts()]
        rows, drafts = self._arrange(pairs)
        state.select(rows)
        self._drafts += drafts
        if self._state is None:
            self._state, self._cues = state, encoded.cues.of(rows.order)
        else:
            self._state.join(state)
            self._cues = self._cues.joined(encoded.cues.of(rows.order))
        return logits[rows.order]

    def _extend(self, logits: Tensor) -> list[tuple[int, Draft]]:
        """-> the drafts that go on, each after the row that it continues"""
        going = []
        for search in (sampling, beams):
            rows = [
                row
                for row, draft in enumerate(self._drafts)
                if not draft.job.done and (draft.job.settings.beams > 1) == (search is beams)
            ]
            if not rows:
                continue
            drafts = [self._drafts[row] for row in rows]
            scores = logits if len(rows) == len(logits) else logits[rows]
            scores = self._restrict(scores.log_softmax(-1) if search is beams else scores, drafts)
            going += [
                (rows[index], draft)
                for index, draft in search.extend(drafts, scores, self._vocabulary)
                if len(draft.tokens) < draft.job.settings.max_tokens
            ]
        return going

    def _restrict(self, scores: Tensor, drafts: list[Draft]) -> Tensor:
        short = [row for row, d in enumerate(drafts) if len(d.tokens) < d.job.settings.min_tokens]
        if short:
            scores[short, self._vocabulary.end] = -torch.inf
        return scores.add_(self._unspeakable)

    def _keep(self, going: list[tuple[int, Draft]]) -> None:
        before = list(range(len(self._drafts)))
        rows, self._drafts = self._arrange(going)
        if not going:
            self._state = None
        elif rows.order != before and self._state is not None:
            self._state.select(rows)
            self._cues = self._cues.of(rows.order)

    def _arrange(self, pairs: list[tuple[int, Draft]]) -> tuple[Rows, list[Draft]]:
        placed = [pairs[index] for index in in_place([row for row, _ in pairs])]
        return Rows([row for row, _ in placed], self._device), [draft for _, draft in placed]


def write(model: ResponseModel, jobs: Sequence[Job]) -> None:
    """Finish all the jobs, topping up the batch as its rows end."""
    batch, backbone = Batch(model), model.backbone
    waiting = sorted(jobs, key=lambda job: len(job.prompt))
    while waiting or len(batch):
        joining: list[Job] = []
        if waiting:
            tokens = len(waiting[-1].prompt)
            capacity = min(_MAX_ROWS, _MAX_CACHED_NUMBERS // (tokens * backbone.cached_width))
            free = capacity - len(batch)
            if free >= capacity // 4:
                count = min(free // waiting[-1].rows, _ENCODED_TOKENS // tokens)
                count = min(len(waiting), max(count, not len(batch)))
                joining = [waiting.pop() for _ in range(count)]
        batch.step(joining)
