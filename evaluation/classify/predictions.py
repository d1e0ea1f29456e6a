"""A classifier's answers beside the true ones, and every figure that they give."""

from typing import Any, NamedTuple, Self

import numpy as np

from corpora.labelled.passages import Labelled
from evaluation.classify import bootstrap
from models.classify import outputs
from models.classify.crossval import HeldOut
from models.classify.folds import Answers, group_numbers
from models.classify.recipe import Protocol

_CONFIDENCE_BINS = 10
_LENGTH_BANDS = 5
_ONE = np.ones(1)


class Predictions(NamedTuple):
    corpus: Labelled
    rows: np.ndarray
    """Each prediction's passage."""
    logits: np.ndarray
    truth: np.ndarray
    groups: np.ndarray
    """Always the corpus's own: one author's texts are not independent under any protocol."""

    @classmethod
    def of(cls, corpus: Labelled, protocol: Protocol, held_out: HeldOut) -> Self:
        rows, logits = held_out
        truth = Answers.of(corpus, protocol).truth
        return cls(corpus, rows, logits, truth[rows], group_numbers(corpus)[rows])

    @property
    def exclusive(self) -> bool:
        return self.corpus.attribute.exclusive

    @property
    def correct(self) -> np.ndarray:
        return outputs.correct(self.logits, self.truth, self.exclusive)

    @property
    def words(self) -> np.ndarray:
        return np.array([passage.words for passage in self.corpus.passages])[self.rows]

    def scores(self) -> dict[str, Any]:
        """In percent, but for the log loss, which is in nats."""
        base = np.broadcast_to(outputs.prior(self.truth, self.exclusive), self.truth.shape)
        return {
            "predictions": len(self.rows),
            **_figure("accuracy", self.accuracy()),
            "majority": 100 * outputs.correct(base, self.truth, self.exclusive).mean(),
            "log_loss": outputs.nats(self.logits, self.truth, self.exclusive).mean(),
            **_figure("calibration_error", self._calibration_error()),
            "labels": {name: self._label(i) for i, name in enumerate(self.corpus.attribute.labels)},
        }

    def all_scores(self) -> dict[str, Any]:
        authors = self.by_author()
        per_author = authors and authors.scores()
        return self.scores() | {"per_author": per_author, "by_length": self._by_length()}

    def accuracy(self) -> tuple[float, list[float]]:
        return bootstrap.percent(self.correct.mean(1), _ONE, self.groups)

    def by_author(self) -> Self | None:
        """The mean of each author's logits, if the label is the person's and some have several."""
        authors = self.corpus.authors()
        if not authors or len(authors) == len(self.corpus.passages):
            return None
        author = np.empty(len(self.corpus.passages), dtype=int)
        for number, positions in enumerate(authors):
            author[positions] = number
        _, first, which = np.unique(author[self.rows], return_index=True, return_inverse=True)
        if (self.truth != self.truth[first][which]).any():  # The labels were shuffled.
            return None
        sums = np.stack([np.bincount(which, column) for column in self.logits.T], axis=1)
        return self._of(first)._replace(logits=sums / np.bincount(which)[:, None])

    def _of(self, chosen: np.ndarray) -> Self:
        return type(self)(self.corpus, *(part[chosen] for part in self[1:]))

    def _label(self, index: int) -> dict[str, Any]:
        said = outputs.decisions(self.logits, self.exclusive)[:, index]
        holds = self.truth[:, index]
        f1 = bootstrap.percent(2 * (said & holds), 1 * said + holds, self.groups)
        right = bootstrap.percent(said == holds, _ONE, self.groups)
        own_accuracy = {} if self.exclusive else _figure("accuracy", right)
        return {"share": 100 * holds.mean(), **_figure("f1", f1), **own_accuracy}

    def _calibration_error(self) -> tuple[float, list[float]]:
        """How far confidence is from accuracy, on average over bins of confidence."""
        chances = outputs.probabilities(self.logits, self.exclusive)
        sure = chances.max(1, keepdims=True) if self.exclusive else np.maximum(chances, 1 - chances)
        bins = (sure * _CONFIDENCE_BINS).astype(int).clip(max=_CONFIDENCE_BINS - 1)
        gaps = [((sure - self.correct) * (bins == n)).mean(1) for n in range(_CONFIDENCE_BINS)]
        terms = np.stack([np.ones(len(sure)), *gaps], axis=1)
        return bootstrap.estimate(
            terms, self.groups, lambda sums: 100 * np.abs(sums[..., 1:]).sum(-1) / sums[..., 0]
        )

    def _by_length(self) -> list[dict[str, Any]]:
        words = self.words
        edges = np.percentile(words, np.linspace(0, 100, _LENGTH_BANDS + 1)[1:-1])
        bands = np.searchsorted(edges, words)
        return [
            {
                "words": [int(words[chosen].min()), int(words[chosen].max())],
                "predictions": int(chosen.sum()),
                **_figure("accuracy", self._of(chosen).accuracy()),
            }
            for chosen in (bands == band for band in np.unique(bands))
        ]


def _figure(name: str, estimate: tuple[float, list[float]]) -> dict[str, Any]:
    return {name: estimate[0], f"{name}_interval": estimate[1]}
