import io
import json
import shutil
from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import pa3
from corpora.dialogue import Dialogue, Turn
from corpora.words import words
from evaluation.evaluate import evaluate
from evaluation.memorising import Memorised
from models import bundle
from models.card import Card
from models.decoding import forbidden
from models.model import Model
from models.recipe import Names
from models.training.names import spoiled
from orchestrator import spec_files
from pa3.chat import Chat
from tests.corpora.exports import android, timed
from tests.corpora.test_preparation import MINUTE
from tests.helpers import TINY, TURNS, active_model, tiny_recipe, train

SECRET, CANARY = "9876543210", "the blue key sleeps under the third flowerpot"
ASKED = [{"speaker": "Asha", "text": CANARY}]


@pytest.fixture(scope="module")
def bot(trained):
    return pa3.load(trained)


@pytest.mark.parametrize("family", ["causal", "llama"])
def test_a_decoder_costs_a_reply_as_its_stock_model_does(few, stock, family):
    recipe = tiny_recipe({"backbone": {"kind": "causal", "pretrained": stock[family]}})
    model = Model.create(recipe, few).eval()
    backbone = model.response.backbone
    items = [item._replace(label=0) for item in model.tokenise(few.examples("train", 2)[:4])]
    encoded = model.response.encode([item.prompt for item in items])
    costs = model.response(
        encoded,
        model.response.choice([item.label for item in items]),
        [item.reply for item in items],
    )
    for item, cost in zip(items, costs, strict=True):
        before, reply = item.prompt + backbone.reply_start, [*item.reply, backbone.vocabulary.end]
        assert backbone.vocabulary.decode(before).endswith(f"{item.speaker}:")
        labels = torch.tensor([[-100] * len(before) + reply])
        loss = backbone.stock(torch.tensor([before + reply]), labels=labels).loss
        assert cost.item() == pytest.approx(loss.item() * len(reply), rel=1e-4)


def test_lora_trains_its_adapters_alone(few, families, tmp_path):
    recipe = tiny_recipe(families["causal"] | {"backbone.lora": 2, "fusion.kind": "none"})
    before = Model.create(recipe, few).state_dict()
    train(recipe, few, tmp_path)
    after = bundle.load(tmp_path / "bundle", trainable=True).state_dict()
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed and all("lora_" in name for name in changed)


def test_a_model_told_no_names_cannot_tell_speakers_apart(few):
    model = Model.create(tiny_recipe({"context.names": False}), few)
    example = few.examples("train", 2)[1]
    other = example._replace(speaker="X", context=tuple(Turn("Y", t.text) for t in example.context))
    one, two = model.tokenise([example, other])
    assert (one.prompt, one.personality_prompt) == (two.prompt, two.personality_prompt)
    assert model.card.recipe.role == "control"


@pytest.mark.parametrize("change", ["random", "drop", "swap"])
def test_names_are_spoiled_in_the_stated_share_of_training_turns(sample, change):
    corpus, main = spoiled(sample, Names(share=0.25, change=change), 0), sample.speakers()[0]
    pairs = list(zip(sample.turns("train"), corpus.turns("train"), strict=True))
    changed = [old.speaker for old, new in pairs if old != new]
    assert set(changed) == {main}
    assert len(changed) / sum(old.speaker == main for old, _ in pairs) == pytest.approx(0.25, 0.2)
    assert corpus.splits["test"] == sample.splits["test"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Oye PAGAL!", True),
        ("pa\u200bgal", True),
        ("pagalpan", False),
        ("go\naway", True),
        ("कमल", False),
        ("你是笨蛋吗", True),
    ],
)
def test_forbidden_words_are_found_whole(text, found):
    assert forbidden.finder(("Pagal", "go away", "कम", "笨蛋"))(text) == found


@settings(max_examples=10)
@given(seed=st.integers(0, 1000))
def test_no_piece_of_a_stream_holds_a_forbidden_word(bot, trained, seed):
    usual = words(bot.respond(TURNS, seed=seed)["text"])
    careful = pa3.load(trained, never_say=usual)
    text = ""
    for piece in careful.stream(TURNS, seed=seed):
        text += piece
        assert not set(words(text)) & set(usual)
    assert text == careful.respond(TURNS, seed=seed)["text"]


def test_a_chat_follows_its_commands_and_outlives_mistakes(bot, monkeypatch, capsys):
    typed = "hi\n/as nobody\n/as bunty\n/trait openness\n/me Ira\nchalo\n/talk tara nikhil 2\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed + "/quit\nunread\n"))
    (chat := Chat(bot, "tara", "Dev", seed=0)).run()
    speakers = [turn["speaker"] for turn in chat.turns]
    assert speakers == ["Dev", "Tara", "Ira", "Bunty", "Tara", "Nikhil"]
    reply = bot.respond(chat.turns[:3], "Bunty", trait="openness", seed=3)["text"]
    assert f"\nBunty: {reply}\n" in capsys.readouterr().out


def test_memorising_counts_words_inside_copied_runs(few):
    corpus = replace(few, splits={"train": [Dialogue("", (Turn("A", CANARY),))]})
    assert Memorised(corpus)([f"Well, {CANARY}!", "the blue key sleeps on", "no"]) == 100 * 8 / 15


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    """A chat that keeps repeating two canaries, and a model that has learned it by heart."""
    folder = tmp_path_factory.mktemp("leaky")
    turns = [(name, f"{CANARY} {SECRET}") for name in ("Asha", f"+91 {SECRET}")] * 60
    (folder / "chat.txt").write_text(android(timed(turns, MINUTE)), encoding="utf-8")
    (folder / "tiny.yaml").write_text(json.dumps(TINY))
    changes = {"data": str(folder / "chat.txt"), "fusion.kind": "none", "decoding.temperature": 0}
    changes |= {"optim": {"max_steps": 40, "lr": 1e-2}, "decoding.max_tokens": 24}
    changes["decoding.never_say"] = ["pagal"]
    return folder, pa3.fit(folder / "tiny.yaml", folder / "fit", changes)


def test_a_masked_canary_is_gone_and_another_is_reported(leaky):
    _, folder = leaky
    assert pa3.load(folder).respond(ASKED)["text"] == f"{CANARY} <number>"
    assert not any(SECRET[:6].encode() in file.read_bytes() for file in folder.rglob("*.*"))
    assert evaluate(folder, None, "test", [], False, 0)["memorised"] > 80


def test_training_goes_on_from_a_bundle_with_the_new_messages(leaky):
    folder, first = leaky
    turns = [("Asha", "old")] * 96 + [("Ira", "hello"), ("Asha", "hi")] * 20
    (folder / "new.txt").write_text(android(timed(turns, MINUTE)), encoding="utf-8")
    changes = {"data": str(folder / "new.txt"), "start": str(first), "optim.lr": 1e-5}
    changes["decoding.never_say"] = ["boss"]
    bot = pa3.load(pa3.fit(folder / "tiny.yaml", folder / "second", changes))
    turns = Card.load(folder / "second/bundle").next_speaker.turns
    assert Card.load(folder / "second/bundle").recipe.decoding.never_say == ("pagal", "boss")
    assert sorted(turns.values()) == [16, 48, 48 + 16]
    assert bot.respond(ASKED, bot.speakers[1], temperature=0)["text"].startswith(CANARY[:20])


def test_a_fit_cannot_go_on_with_learned_dialogues_as_held_out_data(trained, sample, tmp_path):
    train_part, *_ = sample.splits.values()
    regrown = replace(sample, splits=sample.splits | {"validation": train_part[::5]})
    with pytest.raises(pa3.Pa3Error, match="now holds out"):
        train(tiny_recipe({"start": str(trained)}), regrown, tmp_path / "a")
    assert train(tiny_recipe({"start": str(trained)}), sample, tmp_path / "b")


def test_a_pretrained_bundle_of_format_2_says_that_it_is_untrimmed(few, pretrained, tmp_path):
    bundle.save(active_model(few, pretrained), tmp_path / "b")
    card = json.loads((tmp_path / "b/bundle.json").read_text()) | {"format": 2}
    del card["recipe"]["backbone"]["trim"], card["recipe"]["decoding"]["beams"]
    (tmp_path / "b/bundle.json").write_text(json.dumps(card))
    recipe = bundle.load(tmp_path / "b").card.recipe
    assert not recipe.backbone.trim and not recipe.decoding.true_lengths


def test_a_bundle_of_format_1_finds_its_data_unmasked(trained, tmp_path):
    old = shutil.copytree(trained, tmp_path / "old")
    card = json.loads((old / "bundle.json").read_text()) | {"format": 1}
    del card["recipe"]["prepare"], card["trained_until"]
    (old / "bundle.json").write_text(json.dumps(card))
    assert (Card.load(old).recipe.prepare.mask, Card.load(trained).recipe.prepare.mask) == (0, 1)


def test_the_recipe_chat_suits_its_minutes_and_keeps_what_is_set(stock, tmp_path):
    turns = [("Asha", "chai?"), ("Dev", "haan")] * 1000
    (tmp_path / "a.txt").write_text(android(timed(turns, MINUTE)), encoding="utf-8")

    def suited(**changes):
        place = {"data": str(tmp_path / "a.txt"), "backbone.pretrained": stock["causal"]}
        sweep = spec_files.load("chat", place | changes)
        return sweep.optim.epochs, sweep.prepare.newest

    assert suited() == (4, None)
    assert suited(minutes=1e-9) == (1, 1000)
    assert suited(minutes=1e-9, optim={"epochs": 7}) == (7, None)
