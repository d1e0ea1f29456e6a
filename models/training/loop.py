"""The one training loop. It does not know whether Ray runs it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from corpora.dialogue import Corpus
from models import bundle
from models.model import Model, Tokenised
from models.recipe import Recipe
from models.training import batches, checkpoint, names
from models.training.objective import Objective
from models.training.report import BUNDLE_FOLDER, Report
from models.training.updater import Updater
from models.training.validation import Validator, check_loss
from models.training.workers import Workers

_LOSS_REPORTS = 50
_DEFINITION_EXAMPLES = 128  # The definitions are encoded anew after about this many examples.


def fit(recipe: Recipe, corpus: Corpus, folder: Path, device: torch.device) -> Iterator[Report]:
    """Train, yielding reports. `folder` keeps the checkpoint, and a fit resumes from one there."""
    optim, workers = recipe.optim, Workers(device)
    training = names.spoiled(corpus, recipe.names, recipe.seed)
    if recipe.start:
        model = bundle.load(Path(recipe.start), trainable=True).continued(recipe, corpus)
    else:
        model = Model.create(recipe, corpus)
        if (lexicon := model.response.lexicon) is not None:
            lexicon.count(list(training.turns("train")))
    items = model.recalling(model.tokenise(training.examples("train", recipe.context.turns)))
    objective = Objective(model, workers).to(device).train()
    validator = Validator(model, corpus.examples("validation", recipe.context.turns), workers)

    epoch_steps = batches.steps_per_epoch(len(items), optim)
    total = batches.total_steps(len(items), optim)
    updater = Updater(objective, total, _reply_tokens(items) / len(items))
    progress = checkpoint.restore(folder, model.card, updater.stateful_parts())

    nats, tokens = torch.zeros((), device=device), 0
    for step_batches in batches.steps(items, optim, recipe.seed, done=progress.step):
        step = progress.step = progress.step + 1
        if step % math.ceil(_DEFINITION_EXAMPLES / (optim.batch_size * optim.accumulate)) == 0:
            model.response.forget_definitions()
        nats += updater.step(step, step_batches)
        tokens += sum(map(_reply_tokens, step_batches))
        validates = batches.validates(step, len(items), optim)
        if not validates and step % max(10, total // _LOSS_REPORTS):
            continue

        loss = workers.sum(nats).item() / tokens
        nats, tokens = torch.zeros_like(nats), 0
        check_loss(loss, model, step)
        report = Report(step=step, total_steps=total, epoch=step / epoch_steps, train_loss=loss)
        if validates:
            model.eval()
            report.validation = validator.score(step, progress.best)
            improved = progress.record(report.validation.bits_per_byte)
            report.last = step == total or progress.stale >= optim.patience
            if workers.leads:
                if improved:
                    report.samples = validator.samples()
                    bundle.save(model, folder / BUNDLE_FOLDER)
                if report.last:
                    checkpoint.discard_state(folder)
                else:
                    checkpoint.save(folder, progress, updater.stateful_parts())
            model.train()
        yield report
        if report.last:
            return


def _reply_tokens(items: Sequence[Tokenised]) -> int:
    return sum(len(item.reply) + 1 for item in items)
