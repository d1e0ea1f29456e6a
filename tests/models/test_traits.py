from collections import Counter

import pytest

import pa3
from corpora import catalog
from corpora.errors import Pa3Error
from models import bundle
from models.model import Model
from tests.helpers import TURNS, active_model, tiny_recipe


def labels(corpus, changes):
    model = Model.create(tiny_recipe(changes), corpus)
    examples = corpus.examples("train", 2)
    names = model.card.traits.labels
    return [
        (e, names[item.label]) for e, item in zip(examples, model.tokenise(examples), strict=True)
    ]


def test_a_speaker_map_gives_the_trait(sample):
    changes = {"personality": {"source": "anchors", "anchors": {"tara": "Openness"}}}
    found = {example.speaker: label for example, label in labels(sample, changes)}
    assert found == dict.fromkeys(sample.traits, "other") | {"Tara": "openness"}


def test_the_controls(sample):
    constant, random, speaker = (
        labels(sample, {"personality.source": source})
        for source in ("constant", "random", "speaker")
    )
    assert {label for _, label in constant} == {"latent-openness"}
    assert all(label == example.speaker.lower() for example, label in speaker)
    pairs = Counter((example.speaker, label) for example, label in random)
    assert len(pairs) == 25 and max(pairs.values()) < 2 * min(pairs.values())


def test_a_tables_emotion_column_makes_an_oracle(tmp_path):
    rows = [f"{'AB'[n % 2]},line {n},{['Joy', ' smug', ''][n % 3]}\n" for n in range(60)]
    (tmp_path / "c.csv").write_text("speaker,text,Emotion\n" + "".join(rows))
    corpus, changes = catalog.load(str(tmp_path / "c.csv")), {"personality.source": "turns"}
    assert [label for _, label in labels(corpus, changes)][:3] == ["smug", "other", "joy"]
    bundle.save(active_model(corpus, changes), tmp_path / "b")
    bot = pa3.load(tmp_path / "b")
    assert bot.respond(TURNS, "A", trait="joy")["traits"] == {"joy": 1, "other": 0, "smug": 0}
    with pytest.raises(Pa3Error, match="must be given a `trait`"):
        bot.respond(TURNS, "A")


def test_an_oracle_needs_labels(sample):
    with pytest.raises(Pa3Error, match="train split of sample has no labels"):
        labels(sample, {"personality.source": "turns"})


def test_labels_of_ones_own(sample):
    own = {"labels": {"Calm": "Never hurries.", "loud": "Shouts."}, "anchors": {"Bunty": "loud"}}
    assert active_model(sample, {"personality": own}).card.traits.labels == ["latent-calm", "loud"]


def test_without_a_speaker_the_likeliest_one_replies(tmp_path):
    names = ["Asha", "Dev", "Ira"]
    rows = [f"{names[n % 3]},line {n}\n" for n in range(90)]
    (tmp_path / "c.csv").write_text("speaker,text\n" + "".join(rows))
    bundle.save(active_model(catalog.load(str(tmp_path / "c.csv")), {}), tmp_path / "b")
    bot = pa3.load(tmp_path / "b")
    after = [bot.respond([{"speaker": name.upper(), "text": "hi"}])["speaker"] for name in names]
    assert after == ["Dev", "Ira", "Asha"]
    assert bot.personality([{"speaker": "a stranger", "text": "hi"}])["speaker"] in names
