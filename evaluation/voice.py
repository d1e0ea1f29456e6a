"""Voice accuracy: whether a classifier of real lines hears the intended speaker in a reply."""

from collections.abc import Sequence
from random import Random

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from corpora.dialogue import Corpus

_MAX_SPEAKERS = 20
_MAX_LINES = 50_000
_MAX_FEATURES = 100_000


class Voice:
    def __init__(self, corpus: Corpus) -> None:
        speakers = set(corpus.speakers()[:_MAX_SPEAKERS])
        turns = [turn for turn in corpus.turns("train") if turn.speaker in speakers]
        names, lines = zip(*Random(0).sample(turns, min(len(turns), _MAX_LINES)), strict=True)
        shared = {"sublinear_tf": True, "max_features": _MAX_FEATURES}
        features = make_union(
            TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), **shared),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), **shared),
        )
        decide = LinearSVC(C=0.2, random_state=0) if len(set(names)) > 1 else DummyClassifier()
        self.classifier = make_pipeline(features, decide).fit(lines, names)
        self.settings = (
            "linear SVM on TF-IDF of word 1-2-grams and character 2-4-grams, trained on "
            f"{len(lines)} real training lines of {len(speakers)} speakers"
        )

    def __call__(self, replies: Sequence[str], speakers: Sequence[str]) -> float:
        return 100 * float(self.hits(replies, speakers).mean())

    def hits(self, replies: Sequence[str], speakers: Sequence[str]) -> np.ndarray:
        return (self.classifier.predict(replies) == np.array(speakers)).astype(float)
