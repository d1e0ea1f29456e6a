import json
import shutil
from random import Random

import pytest

import pa3
from models import bundle, inference
from models.catalog import FUSIONS
from tests.helpers import TURNS, active_model, tiny_recipe, train


@pytest.fixture(scope="module")
def bot(trained):
    return pa3.load(trained)


@pytest.mark.parametrize("fusion", FUSIONS)
def test_every_pair_trains_and_reloads_with_the_same_replies(few, family, fusion, tmp_path):
    recipe = tiny_recipe(family | {"fusion.kind": fusion, "optim.max_steps": 3})
    (report,) = train(recipe, few, tmp_path)
    loaded, examples = bundle.load(tmp_path / "bundle"), few.examples("validation", 2)
    bits = inference.likelihood(loaded, loaded.tokenise(examples)).bits_per_byte
    assert bits == pytest.approx(report.validation.bits_per_byte, rel=1e-6)
    shown = loaded.tokenise(Random(0).sample(examples, 6))
    replies = inference.replies(loaded, shown, recipe.decoding, seed=0)
    assert replies == [sample.reply for sample in report.samples]
    assert len(set(replies)) > 1
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".json", ".safetensors"}


def test_a_bundle_holds_no_line_of_its_training_text(trained, sample):
    stored = b"".join(path.read_bytes() for path in trained.rglob("*.*"))
    assert not [turn for turn in set(sample.turns("train")) if turn.text.encode() in stored]


def test_a_reply_has_the_fields_of_the_http_api(bot):
    reply = bot.respond(TURNS, speaker="nikhil", seed=1)
    assert set(reply) == {"text", "speaker", "trait", "traits", "model"}
    assert reply["speaker"] == "Nikhil"
    assert sum(reply["traits"].values()) == pytest.approx(1)
    assert reply == bot.respond(TURNS, speaker="Nikhil", seed=1)
    assert len({bot.respond(TURNS, speaker="Nikhil")["text"] for _ in range(8)}) > 1


def test_anchored_speakers_get_their_traits(bot, sample):
    assert {name: bot.personality(TURNS, name)["trait"] for name in bot.speakers} == sample.traits


def test_a_named_trait_replaces_the_predicted_one(bot):
    replies = [bot.respond(TURNS, "Tara", trait=trait, temperature=0) for trait in bot.traits]
    assert [reply["trait"] for reply in replies] == bot.traits
    assert len({reply["text"] for reply in replies}) > 1


def test_a_latent_label_answers_to_its_plain_name_and_says_latent(unanchored, tmp_path):
    bundle.save(active_model(unanchored, {}), tmp_path / "b")
    reply = pa3.load(tmp_path / "b").respond(TURNS, "Tara", trait="Openness")
    assert reply["trait"] == "latent-openness"


def test_a_model_without_a_trait_says_so(sample, tmp_path):
    bundle.save(active_model(sample, {"fusion.kind": "none"}), tmp_path / "b")
    plain = pa3.load(tmp_path / "b")
    assert plain.respond(TURNS, "Tara").items() >= {"trait": None, "traits": {}}.items()
    with pytest.raises(pa3.Pa3Error, match="uses no trait"):
        plain.respond(TURNS, "Tara", trait="openness")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"speaker": "Nikil"}, "did you mean 'Nikhil'"),
        ({"trait": "grumpy"}, "Choose from: openness"),
        ({"temprature": 1}, "did you mean 'temperature'"),
        ({"turns": []}, "turns: List should have at least 1"),
        ({"turns": ["hi"]}, "turns.0: expected a mapping with keys among speaker, text"),
        ({"max_tokens": 0}, "max_tokens: Input should be greater"),
        ({"min_tokens": 9, "max_tokens": 3}, "min_tokens 9 exceeds max_tokens 3"),
    ],
)
def test_a_bad_request_is_refused_by_cause(bot, fields, cause):
    with pytest.raises(pa3.Pa3Error, match=cause):
        bot.respond(**{"turns": TURNS, "speaker": "Tara", **fields})


@pytest.mark.parametrize(
    "file", ["bundle.json", "response/model.safetensors", "personality/tokenizer.json"]
)
def test_a_damaged_bundle_is_named(trained, tmp_path, file):
    copy = shutil.copytree(trained, tmp_path / "copy")
    (copy / file).write_bytes((copy / file).read_bytes()[:100])
    with pytest.raises(pa3.Pa3Error, match="is damaged"):
        pa3.load(copy)


def test_a_bundle_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "bundle.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(pa3.Pa3Error, match="upgrade pa3"):
        pa3.load(tmp_path)


def test_a_bundle_from_before_a_setting_existed_replies_alike(trained, bot, tmp_path):
    old = shutil.copytree(trained, tmp_path / trained.name)
    card = json.loads((old / "bundle.json").read_text())
    del card["recipe"]["task"], card["recipe"]["personality"]["prior"]
    (old / "bundle.json").write_text(json.dumps(card))
    assert pa3.load(old).respond(TURNS, seed=0) == bot.respond(TURNS, seed=0)
