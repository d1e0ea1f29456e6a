"""Minimum Bayes risk: of many samples, the one that shares most with the others."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from corpora.words import words
from models.decoding.jobs import Job
from models.vocabulary import Vocabulary


def reply(job: Job, vocabulary: Vocabulary) -> str:
    """The text of a job that is done."""
    samples = [vocabulary.decode(draft.tokens) for draft in job.replies]
    if len(samples) == 1:
        return samples[0]
    read = max(job.prompt, job.trail.tokens[job.trail.tokens >= 0].tolist(), key=len)
    return choose(samples, vocabulary.decode(read))


def choose(samples: Sequence[str], dialogue: str) -> str:
    """By mean F1 over words. Samples agree most easily by parroting, so that counts against one."""
    split, heard = [words(sample) for sample in samples], set(pairwise(words(dialogue)))
    columns = {word: n for n, word in enumerate(dict.fromkeys(w for s in split for w in s))}
    counts = np.zeros((len(samples), len(columns)), np.float32)
    for row, sample in zip(counts, split, strict=True):
        for word in sample:
            row[columns[word]] += 1
    shared = np.stack([np.minimum(row, counts).sum(1) for row in counts])
    sizes = counts.sum(1)
    agreement = shared / np.maximum(1, sizes + sizes[:, None])
    np.fill_diagonal(agreement, 0)
    copied = [sum(pair in heard for pair in pairwise(s)) / max(1, len(s) - 1) for s in split]
    return samples[(agreement.sum(1) * (1 - np.array(copied))).argmax()]
