import math
from dataclasses import replace
from itertools import islice

import pytest
import torch
from safetensors.torch import load_file

from corpora.errors import Pa3Error
from models import bundle, inference
from models.model import Model
from models.training import batches
from models.training.loop import fit
from models.training.objective import Objective
from models.training.updater import Updater
from models.training.workers import Workers
from tests.helpers import CPU, tiny_recipe, train


def start(sample, changes):
    model = Model.create(tiny_recipe(changes), replace(sample, traits={}))
    objective = Objective(model, Workers(CPU)).train()
    items = model.tokenise(sample.examples("train", 2))
    return model, objective, Updater(objective, total_steps=10, terms=15), items


def weights(folder):
    return {p.parent.name: load_file(p) for p in folder.glob("bundle/*/model.safetensors")}


@pytest.mark.parametrize("estimator", ["gumbel", "marginal", "hard_em"])
@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_the_reply_loss_alone_reaches_every_weight(few, family, estimator, precision):
    changes = {"personality.estimator": estimator, "personality.balance": 0, "optim.lr": 1e-2}
    model, objective, updater, items = start(few, family | changes | {"optim.precision": precision})
    for step in (1, 2, 3):
        updater.step(step, [items[step * 8 : step * 8 + 8]])
    loss, reply_nats = objective(items[:8])
    loss.backward()
    assert loss.item() == reply_nats.item()
    assert all(parameter.grad is not None for parameter in model.parameters())
    embeddings = next(model.personality.encoder.parameters())
    assert embeddings.grad.abs().max() > 0
    assert model.personality.head.weight.grad.abs().max() > 0


def test_the_personality_model_never_sees_the_reply(sample):
    model = Model.create(tiny_recipe(), sample)
    example = sample.examples("train", 2)[0]
    first, second = model.tokenise([example, example._replace(reply="kuch aur")])
    assert first.personality_prompt == second.personality_prompt
    assert first.prompt == second.prompt


def test_accumulating_batches_equals_one_large_batch(sample):
    gradients = []
    for size in (16, 4):
        changes = {"optim.batch_size": size, "optim.accumulate": 16 // size}
        _, _, updater, items = start(
            sample, changes | {"fusion.kind": "none", "backbone.dropout": 0}
        )
        updater.step(1, [items[first : first + size] for first in range(0, 16, size)])
        gradients.append([state["exp_avg"] for state in updater.optimiser.state.values()])
    torch.testing.assert_close(*gradients, atol=1e-7, rtol=1e-4)


def test_the_learning_rate_warms_up_and_then_falls(sample):
    _, _, updater, items = start(sample, {"optim.warmup": 0.2, "optim.lr": 0.009})
    rates = []
    for step in (1, 2, 3, 10):
        updater.step(step, [items[:2]])
        rates.append(updater.optimiser.param_groups[0]["lr"])
    assert rates == pytest.approx([0.0045, 0.009, 0.008, 0.001])


def test_an_epoch_holds_each_example_once_with_little_padding(sample):
    model, _, _, items = start(sample, {"context.tokens": 128})
    optim = model.card.recipe.optim
    steps = islice(batches.steps(items, optim, 0, 0), batches.steps_per_epoch(len(items), optim))
    epoch = [batch for step in steps for batch in step]
    assert sorted(id(item) for batch in epoch for item in batch) == sorted(map(id, items))
    padded = sum(len(batch) * max(len(item.prompt) for item in batch) for batch in epoch)
    assert padded < 1.15 * sum(len(item.prompt) for item in items)


def test_a_resumed_fit_matches_an_uninterrupted_one(sample, family, tmp_path):
    # Five steps make an epoch, so the fit resumes within one and crosses into the next.
    corpus = replace(sample, splits={name: part[:15] for name, part in sample.splits.items()})
    recipe = tiny_recipe(family | {"optim.max_steps": 9, "optim.validate_every": 3})
    whole = train(recipe, corpus, tmp_path / "whole")
    first = next(fit(recipe, corpus, tmp_path / "cut", CPU))
    assert [first, *train(recipe, corpus, tmp_path / "cut")] == whole
    torch.testing.assert_close(
        weights(tmp_path / "cut"), weights(tmp_path / "whole"), atol=0, rtol=0
    )


def test_a_checkpoint_or_bundle_of_another_fit_is_not_overwritten(sample, tmp_path):
    recipe = tiny_recipe({"optim.validate_every": 2})
    next(fit(recipe, sample, tmp_path, CPU))
    with pytest.raises(Pa3Error, match="another recipe"):
        train(tiny_recipe({"seed": 1}), sample, tmp_path)
    resumed = train(recipe.model_copy(update={"data": "/moved/chat.csv"}), sample, tmp_path)
    assert [report.step for report in resumed] == [4]
    with pytest.raises(Pa3Error, match="holds a bundle"):
        train(recipe, sample, tmp_path)


def test_an_overfitting_model_stops_early_and_keeps_its_best_weights(sample, tmp_path):
    splits = {**sample.splits, "train": sample.splits["train"][:2]}
    corpus = replace(sample, splits=splits, traits={})
    optim = {"lr": 1e-2, "epochs": 300, "max_steps": None, "validate_every": 5}
    reports = train(tiny_recipe({"optim": optim}), corpus, tmp_path)
    scores = [report.validation.bits_per_byte for report in reports if report.validation]
    assert reports[-1].step < 300
    assert scores.index(min(scores)) == len(scores) - 3
    model = bundle.load(tmp_path / "bundle")
    items = model.tokenise(corpus.examples("validation", 2))
    assert inference.likelihood(model, items).bits_per_byte == pytest.approx(min(scores))


def test_divergence_is_an_error(sample, tmp_path):
    with pytest.raises(Pa3Error, match="diverged"):
        train(tiny_recipe({"optim.lr": 1e4}), sample, tmp_path)


def test_bits_per_byte_counts_utf8_bytes_and_the_end_of_the_reply(sample):
    model = Model.create(tiny_recipe({"fusion.kind": "none"}), sample).eval()
    torch.nn.init.zeros_(model.response.backbone.embedding.tokens.weight)  # Now it only guesses.
    items = model.tokenise([sample.examples("train", 2)[0]._replace(reply="हाँ")])
    tokens = 1 + 9 + 1  # A space, nine unlearned bytes and the end.
    expected = tokens * math.log2(model.response.backbone.vocabulary.size) / 9
    assert inference.likelihood(model, items).bits_per_byte == pytest.approx(expected)


def test_without_anchors_the_labels_are_latent_and_do_not_collapse(sample, tmp_path):
    recipe = tiny_recipe({"optim.max_steps": 80, "optim.lr": 5e-3})
    usage = train(recipe, replace(sample, traits={}), tmp_path)[-1].validation.trait_usage
    assert all(label.startswith("latent-") for label in usage)
    assert max(usage.values()) < 0.6
