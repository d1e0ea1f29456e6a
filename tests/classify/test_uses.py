from random import Random

import pytest

import pa3
from corpora.dialogue import Turn
from corpora.errors import Pa3Error
from corpora.labelled import catalog
from evaluation.classify import steering
from models.classify.profile import Profiler
from models.traits import Traits
from tests.classify.helpers import authors, line, train
from tests.helpers import TURNS, tiny_recipe


@pytest.fixture(scope="module")
def ages(tmp_path_factory):
    train(authors(), folder := tmp_path_factory.mktemp("ages"))
    return folder / "bundle"


def profile(bundle, lines):
    return pa3.load(bundle).personality([{"speaker": "Asha", "text": text} for text in lines])


def test_a_profile_gives_the_lines_that_weigh_most(ages):
    random = Random(0)
    found = profile(ages, [*(line(random) for _ in range(8)), "dear dear pension", "my garden"])
    assert (found["status"], found["trait"], found["words"]) == ("ok", "old", 69)
    assert set(found["evidence"]["old"]["for"][:2]) == {"dear dear pension", "my garden"}
    assert sum(found["traits"].values()) == pytest.approx(1)


def test_little_or_foreign_text_is_called_so(ages):
    few = profile(ages, ["dear dear pension"])
    assert (few["status"], few["trait"], few["traits"]) == ("not enough text", None, {})
    assert profile(ages, ["चाय बनाऊँ क्या"] * 30)["status"] == "unlike the training text"


@pytest.mark.parametrize("lines", [["word1 " * 9000], ["word1"] * 9000, ["word1 " * 7] * 11])
def test_any_amount_of_text_is_read_up_to_a_limit(ages, lines, monkeypatch):
    profiler, read = Profiler(ages, "ages"), []
    logits = type(profiler.classifier).logits
    monkeypatch.setattr(
        type(profiler.classifier), "logits", lambda s, p: read.extend(p) or logits(s, p)
    )
    (found,) = profiler.profiles([[Turn("A", text) for text in lines]], ["A"], evidence=False)
    assert sum(part.words for part in read) == pytest.approx(min(found["words"], 5000), rel=0.02)


def test_a_prior_anchors_the_speakers(reader, unanchored, sample):
    assert (
        Traits.of(tiny_recipe({"personality.prior": str(reader)}), unanchored).anchors
        == sample.traits
    )


def test_a_prior_from_other_text_leaves_its_labels_latent(ages, sample):
    traits = Traits.of(tiny_recipe({"personality.prior": str(ages)}), sample)
    assert traits.labels == ["latent-young", "latent-old"]
    assert traits.anchors.keys() == sample.traits.keys()


def test_steering_picks_a_candidate_that_has_more_of_the_label(trained, reader):
    bot, profiler = pa3.load(trained, classifiers=[reader]), Profiler(reader, "")
    plain, steered = (
        [bot.respond(TURNS, "Bunty", seed=seed, steer=steer)["text"] for seed in range(4)]
        for steer in (None, "Neuroticism")
    )
    before, after = (profiler.preference(texts, "neuroticism") for texts in (plain, steered))
    assert (after >= before).all() and (after > before).any()
    with pytest.raises(Pa3Error, match="needs a classifier"):
        pa3.load(trained).respond(TURNS, steer="neuroticism")


def test_steering_is_measured_by_another_classifier(trained, reader, tmp_path):
    train(catalog.load("sample"), tmp_path, {"features": {"words": 0, "characters": 3}})
    steerer, judge = Profiler(reader, "words"), Profiler(tmp_path / "bundle", "characters")
    result = steering.measure(trained, steerer, judge, None, replies=30, candidates=8)
    assert sum(label["gain"] for label in result["labels"].values()) > 0
    with pytest.raises(Pa3Error, match="agrees with itself"):
        steering.measure(trained, steerer, steerer, None, replies=30, candidates=8)
