import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from corpora.labelled.passages import Attribute, Labelled, monologue
from evaluation.classify import bootstrap, report
from evaluation.classify.predictions import Predictions
from tests.classify.helpers import CUES, authors, train


def predictions(logits, truth, exclusive):
    rows = np.arange(len(logits))
    passages = [monologue(str(row), "a " * (row % 50 + 1), frozenset()) for row in rows]
    corpus = Labelled(Attribute(("a", "b", "c"), exclusive), passages)
    return Predictions(corpus, rows, logits, truth, rows)


def test_figures_are_scikit_learns():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=300)
    logits = np.eye(3)[labels] + random.normal(size=(300, 3))
    scores = predictions(logits, np.eye(3, dtype=bool)[labels], True).scores()
    chances = np.exp(logits) / np.exp(logits).sum(1, keepdims=True)
    assert scores["accuracy"] == pytest.approx(
        100 * metrics.accuracy_score(labels, logits.argmax(1))
    )
    assert scores["log_loss"] == pytest.approx(metrics.log_loss(labels, chances))
    f1 = 100 * metrics.f1_score(labels, logits.argmax(1), average=None)
    assert [label["f1"] for label in scores["labels"].values()] == pytest.approx(f1)


def test_overconfidence_shows_as_calibration_error():
    random = np.random.default_rng(0)
    logits = random.normal(size=(3000, 3))
    truth = random.random(logits.shape) < expit(logits)
    errors = [predictions(logits * k, truth, False).scores()["calibration_error"] for k in (1, 4)]
    assert errors[0] < 2 < 15 < errors[1]


def test_intervals_cover_the_truth_although_an_authors_texts_agree():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    studies = (random.random(60)[groups] < 0.6 for _ in range(100))
    intervals = [bootstrap.percent(hits, np.ones(1), groups)[1] for hits in studies]
    assert 88 <= sum(low <= 60 <= high for low, high in intervals) < 100


def test_the_report_names_the_cues_unless_it_may_not_quote(tmp_path):
    corpus, rows = authors(), []
    for name in ("majority", "linear"):
        loss = train(corpus, tmp_path / name, {"classifier.kind": name, "features.words": 1}).loss
        rows.append(report.Row.of(f"<b>{name}", loss, tmp_path / name / "bundle", corpus))
    page = report.write(rows, "t", tmp_path / "open", quotes=True).read_text()
    assert "&lt;b&gt;linear is best on validation data" in page
    assert rows[1].scores["per_author"]["predictions"] == 40
    assert (
        "| 50.00 | 50.00 | 0.00 | 0.00 | +50.0"
        in (tmp_path / "open/tables/agreement.md").read_text()
    )
    top = (tmp_path / "open/tables/ngrams.csv").read_text().splitlines()[1:4]
    assert {row.split(",")[1] for row in top} == set(CUES["old"])
    assert "pension" not in report.write(rows, "t", tmp_path / "shut", quotes=False).read_text()
    assert not any(b"pension" in file.read_bytes() for file in rows[1].bundle.iterdir())


def test_a_control_never_leads_the_report(tmp_path):
    corpus, rows = authors(), []
    for name, loss, shuffled in (("control", 0.1, True), ("model", 0.9, False)):
        train(corpus, tmp_path / name, {"protocol.shuffle_labels": shuffled})
        rows.append(report.Row.of(name, loss, tmp_path / name / "bundle", corpus))
    assert report.summarise(rows)["verdict"].startswith("model is best")
    assert report.summarise(rows[:1])["verdict"].endswith("with shuffled labels.")
