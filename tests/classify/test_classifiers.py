import shutil
from random import Random

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from corpora.dialogue import Turn
from corpora.errors import Pa3Error
from corpora.labelled.passages import Attribute, Labelled, Passage, monologue
from models.catalog import CLASSIFIERS
from models.classify.bert import Bert
from models.classify.classifier import Classifier
from models.classify.features.frozen import Frozen
from models.classify.features.psycholinguistic import Liwc
from models.classify.inputs import Document, Line, render
from models.classify.logistic import Regressions
from models.classify.scratch import Lstm
from tests.classify.helpers import CUES, authors, line, recipe, train

DICTIONARY = (
    "%\n1\tyouth\n2\tage\n%\ncool\t1\nlol\t1\nexa*\t1\ngard*\t2\npens*\t2\ndear\t2\nof a\t1\n"
)
SCENE = Passage(
    (Turn("Dev Rao", "Asha, chai?"), Turn("Asha", "No, Dev."), Turn("Ira", "Yes")), "Asha"
)


def document(text):
    return Document([Line(text, True)], ())


@pytest.mark.parametrize("kind", [kind for kind in CLASSIFIERS if kind != "majority"])
def test_each_kind_learns_and_its_bundle_ignores_batch_mates(tmp_path, kind, stock):
    changes = {"classifier": {"kind": kind, "pretrained": stock.get(kind)}}
    changes |= {"protocol": {"kind": "splits", "repeats": 1, "folds": 4}}
    corpus = authors(120)
    if kind in stock:
        changes |= {"optim.lr": 1e-2}
    assert train(corpus, tmp_path, changes).accuracy > 85
    model = Classifier.load(tmp_path / "bundle")
    short, long = corpus.passages[0], monologue("x", "garden word1. " * 400, frozenset())
    alone, together = model.logits([short]), model.logits([long, short])
    assert alone[0] == pytest.approx(together[1], abs=1e-3)


@pytest.mark.parametrize(("depth", "kept"), [(1, 1), (5, 2)])
def test_a_shallower_network_keeps_the_lowest_layers(tmp_path, stock, depth, kept):
    settings = recipe({"classifier.pretrained": stock["bert"]}).classifier
    whole = Bert.create(settings, ()).state_dict()
    Bert.create(settings.model_copy(update={"depth": depth}), ()).save(tmp_path / "bert")
    loaded = Bert.load(tmp_path / "bert")
    assert len(loaded.stock.encoder.layer) == kept
    assert all(value.equal(whole[name]) for name, value in loaded.state_dict().items())


@pytest.mark.parametrize("dense", [True, False])
def test_the_regressions_are_scikit_learns(dense):
    random = np.random.default_rng(0)
    values = random.random((300, 40), dtype=np.float32) * (random.random((300, 40)) < 0.3)
    truth = values[:, :2] + random.normal(0, 0.3, (300, 2)) > 0.15
    used = random.random((300, 2)) < 0.8
    fits = Regressions(values if dense else sparse.csr_matrix(values), truth, used)
    fits.fit(penalty=2)
    for column, rows in enumerate(used.T):
        peer = LogisticRegression(alpha=2, tol=1e-8).fit(values[rows], truth[rows, column])
        assert fits.weights[:, column] == pytest.approx(peer.coef_[0], abs=0.06)
    assert values @ fits.weights + fits.offsets() == pytest.approx(fits.evidence, abs=1e-4)


def test_a_stacks_bundle_stands_alone(tmp_path, stock):
    encoder = shutil.copytree(stock["bert"], tmp_path / "encoder")
    (dictionary := tmp_path / "mine.dic").write_text(DICTIONARY)
    features = {"words": 0, "liwc": str(dictionary), "encoders": [str(encoder)]}
    corpus = authors()
    assert train(corpus, tmp_path, {"features": features}).accuracy == 100
    shutil.rmtree(encoder)
    dictionary.unlink()
    model = Classifier.load(tmp_path / "bundle")
    assert model.logits(corpus.passages[3:5]).argmax(1).tolist() == [0, 1]


def test_embeddings_are_computed_once_and_reach_the_end_of_a_long_text(stock, monkeypatch):
    texts = [document("chai " * 2000 + end * 200) for end in (" lo", " do")]
    first = Frozen(stock["roberta"], None).extract_for_training(texts).values
    assert not np.allclose(*first)
    monkeypatch.delattr(Bert, "features")
    assert np.array_equal(Frozen(stock["roberta"], None).extract_for_training(texts).values, first)


def test_a_dictionary_counts_words_and_stems(tmp_path):
    (path := tmp_path / "mine.dic").write_text(DICTIONARY)
    shares = Liwc(path).extract([document("Cool exams of gardening"), document("")]).values
    assert shares.tolist() == [[0.5, 0.25], [0, 0]]
    path.write_text("cool\t1\n")
    with pytest.raises(Pa3Error, match="not a LIWC dictionary"):
        Liwc(path)


def test_word_vectors_start_the_words_that_they_have(tmp_path):
    (path := tmp_path / "words.vec").write_text("2 3\nGarden 1 2 3\nzebra 4 5 6\n")
    settings = recipe({"classifier.vectors": str(path)}).classifier
    network = Lstm.create(settings, ["garden"] * 5)
    assert network.tokens.weight[network.vocabulary.encode(["garden"])[0]].tolist() == [[1, 2, 3]]
    path.write_bytes(b"\xba\x16O/\x0c\x00 binary")
    with pytest.raises(Pa3Error, match=r"not a fastText \.vec file"):
        Lstm.create(settings, ["garden"] * 5)


@pytest.mark.parametrize(
    ("form", "lines"),
    [
        ("speaker", ["No, speaker1."]),
        ("context", ["speaker0: No, speaker1.", "speaker1: speaker0, chai?", "speaker2: Yes"]),
        ("full", ["speaker1: speaker0, chai?", "speaker0: No, speaker1.", "speaker2: Yes"]),
    ],
)
def test_each_input_hides_the_names(form, lines):
    assert render(SCENE, form).lines == [Line(text, True) for text in lines]


@pytest.mark.parametrize("kind", ["linear", "abcnn"])
def test_only_marks_tell_the_speakers_words_from_the_others(tmp_path, kind):
    random, passages = Random(0), []
    for number in range(300):
        own, other = random.sample(list(CUES), 2)
        turns = [
            Turn("A", f"so so {line(random, own, 2)}"),
            Turn("B", f"so so {line(random, other, 2)}"),
        ]
        passages.append(Passage(tuple(random.sample(turns, 2)), "A", frozenset([own]), str(number)))
    corpus = Labelled(Attribute(tuple(CUES), True), passages)
    changes = {"classifier.kind": kind, "protocol": {"kind": "splits", "repeats": 1}}
    assert train(corpus, tmp_path / "a", changes | {"input": "marked"}).accuracy > 90
    assert train(corpus, tmp_path / "b", changes | {"input": "full"}).accuracy < 65
