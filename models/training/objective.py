"""The training loss, and how it reaches the choice of a trait."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from models.model import Model, Tokenised
from models.response import Encoded
from models.training.updater import Loss
from models.training.workers import Workers

_UNANCHORED = -1
_RECALL_RATE = 0.02  # Its few weights start from nothing, whatever the backbone.
_FIRM_ENTROPY = 0.6 / math.log(5)  # Of the most possible; about 85% on one label of five.


class Objective(Loss):
    def __init__(self, model: Model, workers: Workers) -> None:
        super().__init__()
        self.model, self.workers = model, workers
        recipe, self.width = model.card.recipe, model.response.backbone.width
        self.settings, self.optim, self.seed = recipe.personality, recipe.optim, recipe.seed
        response = model.response
        others = nn.ModuleList(part for part in response.children() if part is not response.recall)
        self.rates = [(others, self.optim.lr)]
        if response.recall is not None:
            self.rates.append((response.recall, _RECALL_RATE))
        if model.personality is not None:
            self.rates.append((model.personality, self.settings.lr or self.optim.lr))
        traits = model.card.traits
        self.anchors = {name: traits.labels.index(trait) for name, trait in traits.anchors.items()}

    def forward(self, batch: Sequence[Tokenised]) -> tuple[Tensor, Tensor]:
        """Sum, over this worker's share of the batch, the whole loss and the replies' nats."""
        # A worker with no share of a short batch must still join every exchange.
        share = self.workers.share(batch)
        items, weight = (share, 1.0) if share else (batch[:1], 0.0)
        encoded = self.model.response.encode([i.prompt for i in items], [i.trail for i in items])
        replies = [item.reply for item in items]
        if self.model.personality is None:
            choice = self.model.response.choice([item.label for item in items])
            loss = nats = self.model.response(encoded, choice, replies)
        else:
            log_prior = self.model.personality([item.personality_prompt for item in items])
            known = [self.anchors.get(item.speaker, _UNANCHORED) for item in items]
            anchor = torch.tensor(known, device=log_prior.device)
            nats = self._reply_nats(encoded, _pinned(log_prior, anchor), replies)
            anchoring = F.nll_loss(log_prior, anchor, ignore_index=_UNANCHORED, reduction="none")
            collapse = self._collapse(log_prior, weight) * (anchor == _UNANCHORED)
            loss = nats + anchoring + self.settings.balance * collapse
        return loss.sum() * weight, nats.detach().sum() * weight

    def _reply_nats(self, encoded: Encoded, log_prior: Tensor, replies: list[list[int]]) -> Tensor:
        respond = self.model.response
        if self.settings.estimator == "gumbel":
            return respond(encoded, F.gumbel_softmax(log_prior, hard=True), replies)
        labels = torch.eye(log_prior.shape[1], device=log_prior.device)
        with torch.set_grad_enabled(self.settings.estimator == "marginal"):
            costs = [respond(encoded, label.expand_as(log_prior), replies) for label in labels]
        log_joint = log_prior - torch.stack(costs, dim=1)
        if self.settings.estimator == "marginal":
            return -log_joint.logsumexp(1)
        best = labels[log_joint.argmax(1)]
        return respond(encoded, best, replies) - (best * log_prior).sum(1)

    def _collapse(self, log_prior: Tensor, weight: float) -> Tensor:
        """Lowest when the whole batch uses every label, and each choice is firm but not certain.

        A certain choice has no gradient, so the reply loss could never revise it.
        """
        prior = log_prior.exp()
        usage = self.workers.sum(prior.detach().sum(0) * weight) + 1e-6
        crowding = (prior * (usage / usage.sum()).log()).sum(1)
        entropy = -(prior * log_prior).sum(1) / math.log(prior.shape[1])
        return crowding + (entropy.clamp(min=1e-6).log() - math.log(_FIRM_ENTROPY)).square()


def _pinned(log_prior: Tensor, anchor: Tensor) -> Tensor:
    """An anchored speaker replies with the known trait, whatever the personality model says."""
    is_known = anchor[:, None] == torch.arange(log_prior.shape[1], device=anchor.device)
    return torch.where(anchor[:, None] == _UNANCHORED, log_prior, torch.where(is_known, 0.0, -1e9))
