from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

import pa3
from corpora.dialogue import Dialogue, Turn
from models import bundle, inference
from models.decoding.batch import write
from models.decoding.jobs import Job
from models.recall import dialogue
from models.recall.ngrams import KINDS, Ngrams
from models.recall.trails import NOTHING, Trail, Trails
from models.recipe import Decoding
from models.training.objective import Objective
from models.training.workers import Workers
from orchestrator import spec_files, sweeping
from tests.helpers import CPU, TURNS, active_model, tiny_recipe, train

RECALL = {"recall": {"tokens": 64, "ngrams": True}, "context.turns": 8}


def steps_of(text, block):
    start = Trails.of([Trail(np.full(KINDS, NOTHING), block)], CPU)
    return start.along(torch.tensor([text]), torch.ones(1, len(text), dtype=bool))


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=9), min_size=1, max_size=4))
def test_ngrams_are_counted_and_training_hides_a_replys_own_block(texts):
    table, each = Ngrams(), [steps_of(text, block) for block, text in enumerate(texts)]
    table.count(zip(each, map(torch.tensor, texts), strict=True), 3)
    for training in (False, True):
        hints = table.train(training).hints(each[0])
        counts = (hints.strengths.exp() + 0.5).round()
        found = {(s, k, t): n for s, k, t, n in torch.stack([*hints[:3], counts], 1).tolist()}
        expected = {}
        for step, asking in enumerate(each[0].tokens.tolist()):
            for steps, text in list(zip(each, texts, strict=True))[training:]:
                for before, token in zip(steps.tokens.tolist(), text, strict=True):
                    for kind in (k for k in range(KINDS) if before[~k:] == asking[~k:]):
                        expected[step, kind, token] = expected.get((step, kind, token), 0) + 1
        assert found == expected


def test_the_dialogue_hints_most_at_what_followed_the_same_tokens():
    trail = Trail(np.array([NOTHING, NOTHING, 1, 2, 3, 9, 2, 4, 1, 2]))
    hints = dialogue.hints(Trails.of([trail], CPU), colon=9)
    assert hints.tokens.tolist() == [1, 2, 3, 2, 4, 1, 2]
    assert hints.kinds.tolist() == [0, 0, 2, 0, 1, 0, 0]
    assert hints.strengths.diff().min() > 0


def test_a_replys_cost_is_that_of_decoding_it_and_sums_to_one(few, family, tmp_path):
    (report,) = train(tiny_recipe(family | RECALL), few, tmp_path)
    model = bundle.load(tmp_path / "bundle")
    items = inference.labelled(model, model.tokenise(few.examples("validation", 8)))
    assert inference.likelihood(model, items).bits_per_byte == pytest.approx(report.validation.loss)
    totals = []
    model.response.recall.register_forward_hook(lambda *call: totals.append(call[2].exp().sum(1)))
    jobs = [
        Job(i.prompt, i.label, Decoding(beams=2, max_tokens=5), trail=i.trail) for i in items[:4]
    ]
    write(model.response, jobs)
    for job, item in zip(jobs, items, strict=False):
        (reply,) = job.replies
        heard = []
        with model.response.recall.register_forward_hook(lambda *call, h=heard: h.append(call[2])):
            inference.costs(model, [item._replace(reply=reply.tokens)])
        said = reply.tokens + [model.response.backbone.vocabulary.end] * reply.ended
        expected = heard[0][range(len(said)), said].sum().item()
        assert reply.log_probability == pytest.approx(expected, abs=1e-3)
    torch.testing.assert_close(torch.cat(totals), torch.ones(sum(map(len, totals))))


def test_recall_learns_to_repeat_a_word_that_the_backbone_never_reads(sample, tmp_path):
    def talk(number):
        word = "".join(np.random.default_rng(number).choice(list("qxzjvw"), 8))
        lines = [f"{word} kya hai", "pata nahi yaar mujhe " * 4, f"{word} accha hai"]
        return Dialogue(str(number), tuple(map(Turn, ["Tara", "Dev", "Tara"], lines, strict=True)))

    splits = {"train": range(200), "validation": range(200, 220), "test": range(220, 230)}
    corpus = replace(sample, splits={k: [*map(talk, v)] for k, v in splits.items()}, traits={})
    shared = {"context": {"turns": 2, "tokens": 16}, "fusion.kind": "none"}
    shared |= {"optim": {"max_steps": 60, "lr": 1e-2}}
    plain, recalling = (
        train(tiny_recipe(shared | {"recall.tokens": n}), corpus, tmp_path / str(n))[-1]
        for n in (0, 64)
    )
    assert recalling.validation.loss < 0.7 * plain.validation.loss


def test_only_ngrams_put_the_training_text_into_a_bundle(few, tmp_path):
    train(tiny_recipe({"recall.tokens": 64}), few, tmp_path)
    stored = load_file(tmp_path / "bundle/response/model.safetensors")
    assert all(tensor.is_floating_point() for name, tensor in stored.items() if "freq" not in name)
    assert pa3.load(tmp_path / "bundle").respond(TURNS, "Tara")["text"]


def test_a_bundle_with_ngrams_starts_no_fit(few, tmp_path):
    train(tiny_recipe(RECALL), few, tmp_path)
    with pytest.raises(pa3.Pa3Error, match="cannot `start` a fit"):
        spec_files.load("demo", {"start": str(tmp_path / "bundle")}, single=True)


def test_a_bundle_without_recall_keeps_its_context_under_a_recipe_with_it(trained):
    sweep = spec_files.load("masac-small-best", {"start": str(trained), "context.turns": 5})
    assert (sweep.recall.tokens, sweep.context.turns, sweep.context.tokens) == (0, 5, 48)


def test_private_ngrams_go_to_no_remote_store(few, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "http://127.0.0.1:9")
    with pytest.raises(pa3.Pa3Error, match="share_text=true"):
        sweeping.run(spec_files.load("masac-small-best", {}), replace(few, public=False), print)


def test_a_checkpoint_without_recall_has_one_rate_for_the_response_model(few):
    model = active_model(few, {"backbone.lexicon": True})
    (response, _), _ = Objective(model, Workers(CPU)).rates
    assert [*map(id, response.parameters())] == [*map(id, model.response.parameters())]


def test_a_control_without_names_recalls_none(few):
    model = active_model(few, RECALL | {"context.names": False})
    (item,) = model.tokenise(few.examples("test", 8)[:1])
    text = model.response.backbone.vocabulary.decode(
        [t for t in item.trail.tokens.tolist() if t > 0]
    )
    assert (
        text.endswith("Someone") and f"{few.examples('test', 8)[0].context[0].speaker}:" not in text
    )
