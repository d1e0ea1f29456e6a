import pytest
import torch

import pa3
from evaluation.evaluate import evaluate
from evaluation.report.ablation import failed_conditions
from models import bundle
from models.decoding.batch import write
from models.decoding.consensus import choose
from models.decoding.jobs import Job
from models.recipe import Decoding
from tests.helpers import TURNS, active_model, full_pass


def test_consensus_keeps_the_most_typical_sample_unless_it_parrots():
    samples = ["kal milte", "chai bana do", "chai bana lo", "Chai, bana do na", "", "🙂"]
    assert choose(samples, "") == "chai bana do"
    assert choose(samples, "Tara: bana do") == "chai bana lo"


def test_best_is_repeatable_and_only_fast_streams(trained):
    bot, options = pa3.load(trained), {"seed": 3, "temperature": 1.2}
    fast, best, again = (
        [bot.respond(TURNS, name, preset=preset, **options)["text"] for name in bot.speakers]
        for preset in ("fast", "best", "best")
    )
    assert best == again != fast
    with pytest.raises(pa3.Pa3Error, match="cannot stream"):
        bot.stream(TURNS, preset="best")
    with pytest.raises(pa3.Pa3Error, match="'fast' or 'best'"):
        bot.respond(TURNS, preset="slow")


def test_a_model_whose_preset_is_best_still_streams(sample, tmp_path):
    bundle.save(active_model(sample, {"decoding.preset": "best"}), tmp_path / "b")
    bot = pa3.load(tmp_path / "b")
    assert "".join(bot.stream(TURNS, seed=0)) == bot.respond(TURNS, seed=0, preset="fast")["text"]


def test_consensus_lifts_overlap(trained):
    fast, best = (
        evaluate(trained, None, "validation", ["rouge"], False, 0, {"preset": preset, "samples": 8})
        for preset in ("fast", "best")
    )
    assert best["rouge1"] > fast["rouge1"] + 1


def test_true_lengths_end_a_reply_as_often_as_the_model_says(few):
    model = active_model(few, {"backbone.kind": "rnn"})
    backbone, (item,) = model.response.backbone, model.tokenise(few.examples("test", 2)[:1])
    usual, end = backbone.logits, torch.tensor([backbone.vocabulary.end])
    backbone.logits = lambda states: usual(states).index_fill(-1, end, 5.5)
    logits = full_pass(model.response, [item.prompt], [0], [backbone.reply_start])[0, 0]
    logits[backbone.vocabulary.unspeakable] = -torch.inf

    def ended(true_lengths):
        settings = Decoding(min_tokens=0, max_tokens=1, true_lengths=true_lengths)
        write(model.response, [job := Job(item.prompt, 0, settings, range(2000))])
        return sum(reply.ended for reply in job.replies) / 2000

    assert ended(True) == pytest.approx(logits.softmax(0)[end].item(), abs=0.03)
    assert ended(False) > ended(True) + 0.3


def test_a_gamed_overlap_fails_its_conditions():
    real = {"length": 10, "cmi": 15, "distinct2": 80, "copy_rate": 3, "bertscore": 100}
    gamed = {"length": 13.1, "cmi": 11.9, "distinct2": 54, "copy_rate": 6.1, "bertscore": 59}
    assert failed_conditions(real, real, {"bertscore": 60}) == []
    assert len(failed_conditions(gamed, real, {"bertscore": 60})) == 5
