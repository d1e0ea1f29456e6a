from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.errors import Pa3Error
from evaluation.classify.evaluate import held_out_scores
from models.classify import crossval
from models.classify.card import ClassifierCard
from models.classify.crossval import HeldOut
from models.classify.folds import Answers, check_size
from models.classify.recipe import Protocol
from tests.classify.helpers import authors, recipe, train


@given(st.lists(st.integers(1, 30), min_size=10, max_size=60), st.integers(2, 5))
def test_folds_never_part_a_group_and_none_is_empty(sizes, count):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    folds = Answers(np.eye(2, dtype=bool)[groups % 2], groups, True).folds(count)
    assert len(set(zip(groups, folds, strict=True))) == len(sizes)
    assert set(folds) == set(range(count))


def test_only_the_papers_protocol_rewards_recognising_the_author(tmp_path):
    corpus = authors(60, texts=8, cued=False)
    assert train(corpus, tmp_path / "a", {"protocol.grouped": False}).accuracy > 90
    assert train(corpus, tmp_path / "b").accuracy < 60
    assert recipe({"protocol.grouped": False}).role == "control"


@pytest.mark.parametrize("kind", ["folds", "splits"])
@pytest.mark.parametrize("grouped", [True, False])
def test_shuffled_labels_score_at_chance(tmp_path, kind, grouped):
    protocol = {"kind": kind, "grouped": grouped, "shuffle_labels": True, "repeats": 2}
    train(corpus := authors(200), tmp_path, {"protocol": protocol})
    scores = held_out_scores(tmp_path / "bundle", corpus)
    assert abs(scores["accuracy"] - 50) < 5
    assert scores["log_loss"] == pytest.approx(np.log(2), abs=0.01)


@pytest.mark.parametrize("kind", ["linear", "abcnn"])
def test_a_test_folds_labels_cannot_reach_its_predictions(tmp_path, kind, monkeypatch):
    corpus, settings = authors(), {"classifier.kind": kind, "optim.epochs": 2}
    tested = Answers.of(corpus, Protocol()).test_rows(Protocol(folds=2), 0)
    monkeypatch.setattr(Answers, "test_rows", lambda *_: tested)
    pairs = zip(corpus.passages, tested, strict=True)
    flipped = [
        p._replace(labels=frozenset({"young", "old"}) - p.labels) if t else p for p, t in pairs
    ]
    train(corpus, tmp_path / "a", settings)
    train(replace(corpus, passages=flipped), tmp_path / "b", settings)
    one, other = (HeldOut.load(tmp_path / name / "bundle").logits for name in "ab")
    assert np.array_equal(one, other)


def test_an_interrupted_fit_repeats_no_finished_fold(tmp_path):
    corpus = authors()
    next(crossval.fit(recipe(), corpus, tmp_path / "cut"))
    resumed = list(crossval.fit(recipe(), corpus, tmp_path / "cut"))
    assert [report.step for report in resumed] == [2, 3]
    assert resumed[-1].validation == train(corpus, tmp_path / "whole")
    with pytest.raises(Pa3Error, match="another recipe"):
        train(corpus, tmp_path / "cut", {"features.words": 1})


def test_too_few_authors_are_refused():
    with pytest.raises(Pa3Error, match="has 6 authors, and needs 20"):
        check_size(authors(6, texts=50), Protocol())


def test_the_loss_that_decides_the_champion_does_not_depend_on_the_protocol(tmp_path):
    means = [train(authors(), tmp_path / str(n), {"protocol.folds": n}).loss for n in (2, 4)]
    own = [ClassifierCard.load(tmp_path / name / "bundle").validation_loss for name in "24"]
    assert means[0] != means[1]
    assert own[0] == own[1] > 0
