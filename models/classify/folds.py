"""Dividing passages so that each part has about the same labels."""

from typing import NamedTuple, Self

import numpy as np

from corpora.errors import Pa3Error
from corpora.labelled.passages import MIN_GROUPS, Labelled
from models.classify import outputs
from models.classify.recipe import Protocol

INNER_FOLDS = 4
_MIN_GROUPS_OF_A_LABEL = 5


class Answers(NamedTuple):
    truth: np.ndarray  # [passages, labels]
    groups: np.ndarray  # [passages]
    exclusive: bool

    @classmethod
    def of(cls, corpus: Labelled, protocol: Protocol) -> Self:
        truth = outputs.targets(corpus.passages, corpus.attribute)
        if protocol.shuffle_labels:
            truth = np.random.default_rng(0).permutation(truth)
        groups = group_numbers(corpus) if protocol.grouped else np.arange(len(truth))
        return cls(truth, groups, corpus.attribute.exclusive)

    def of_rows(self, rows: np.ndarray) -> Self:
        return self._replace(truth=self.truth[rows], groups=self.groups[rows])

    def folds(self, count: int, seed: int = 0) -> np.ndarray:
        """-> [passages] each one's fold. A group joins the fold that has least of its labels."""
        _, groups = np.unique(self.groups, return_inverse=True)
        _, kinds = np.unique(self.truth, axis=0, return_inverse=True)
        held = np.zeros((groups.max() + 1, kinds.max() + 1))
        np.add.at(held, (groups, kinds), 1)
        random = np.random.default_rng(seed)
        # Roughly the largest first, so that small groups can even out what they leave.
        order = np.argsort(-held.sum(1) * random.uniform(0.5, 1, len(held)))
        loads, chosen = np.zeros((count, held.shape[1])), np.empty(len(held), dtype=int)
        for group in order:
            sizes = loads.sum(1)
            chosen[group] = np.lexsort((sizes, loads @ held[group]))[0]
            loads[chosen[group]] += held[group]
        return random.permutation(count)[chosen][groups]

    def test_rows(self, protocol: Protocol, number: int) -> np.ndarray:
        """-> [passages] true in this test's data. It does not depend on a recipe's seed."""
        if protocol.kind == "folds":
            return self.folds(protocol.folds) == number
        return self.folds(protocol.folds, seed=number + 1) == 0


def group_numbers(corpus: Labelled) -> np.ndarray:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(p.group, len(numbers)) for p in corpus.passages])


def check_size(corpus: Labelled, protocol: Protocol) -> None:
    """Every fold's training data must hold each answer, and so must the folds inside it."""
    truth, groups, _ = Answers.of(corpus, protocol)
    unit = f"{corpus.grouped_by}s" if protocol.grouped else "texts"
    advice = "; or set protocol.grouped=false, if a model may recognise them" * protocol.grouped
    if corpus.grouped_by == "group":
        advice = "; rows with one value of `group` count as one, so rename it if it means otherwise"
    if (count := len(set(groups))) < (needed := max(MIN_GROUPS, 2 * protocol.folds)):
        raise Pa3Error(f"{corpus.name} has {count} {unit}, and needs {needed}{advice}")
    for label, holds in zip(corpus.attribute.labels, truth.T, strict=True):
        for rows, side in ((holds, "with"), (~holds, "without")):
            if (count := len(set(groups[rows]))) < _MIN_GROUPS_OF_A_LABEL:
                raise Pa3Error(
                    f"{corpus.name} has {count} {unit} {side} the label {label!r}, "
                    f"and needs {_MIN_GROUPS_OF_A_LABEL}"
                )
