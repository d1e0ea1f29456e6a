"""What a classifier's training text was like, so that it can tell when new text is not."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import BaseModel

from corpora.labelled.passages import Passage
from corpora.words import words
from models.classify.features.ngrams import token_keys

_FEWEST_WORDS = 50
_LIKE_ENOUGH = 0.85


class TrainingText(BaseModel):
    typical_words: int
    fewest_words: int
    """Less than this is not enough text to say anything about a person."""
    known_share: float
    """The share of a new text's words that it can expect to know."""

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> tuple[Self, np.ndarray]:
        """Also give the hashes of the known words: those that two passages use."""
        used = [np.unique(_own_words(passage), return_counts=True) for passage in passages]
        keys, which = np.unique(np.concatenate([k for k, _ in used]), return_inverse=True)
        users, uses = np.bincount(which), np.concatenate([counts for _, counts in used])
        share = uses[users[which] > 2].sum() / max(1, uses.sum())  # Two, and the text itself.
        short, typical = map(int, np.percentile([p.words for p in passages], [5, 50]))
        fewest = max(_FEWEST_WORDS, short)
        return cls(typical_words=typical, fewest_words=fewest, known_share=share), keys[users > 1]

    def is_like(self, passages: Sequence[Passage], known: np.ndarray) -> bool:
        keys = np.concatenate([_own_words(passage) for passage in passages])
        return bool(len(keys) and np.isin(keys, known).mean() >= _LIKE_ENOUGH * self.known_share)


def _own_words(passage: Passage) -> np.ndarray:
    own = (text for speaker, text in passage.turns if speaker == passage.speaker)
    return token_keys([word for text in own for word in words(text)])
