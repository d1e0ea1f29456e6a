"""MainSpeakerFinder (Jiang, Zhang and Choi 2020): short scenes in which one speaker leads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks

from corpora.dialogue import Turn

_MAX_WINDOWS = 4


class Scene(NamedTuple):
    start: int
    stop: int
    main: str


def find(turns: Sequence[Turn], window: int) -> list[Scene]:
    """A speaker's turns in a sliding window make a curve, and each of its peaks a scene."""
    speakers = np.array([turn.speaker for turn in turns], dtype=object)
    regulars = (name for name, count in Counter(speakers).items() if count > 1)
    return sorted(scene for name in regulars for scene in _peaks(speakers, name, window))


def _peaks(speakers: np.ndarray, main: str, window: int) -> Iterator[Scene]:
    window = min(window, len(speakers))
    curve = np.convolve(speakers == main, np.ones(window), "valid")
    _, peaks = find_peaks(np.pad(curve, 1), height=2, plateau_size=1)
    done = 0
    for left, right in zip(peaks["left_edges"] - 1, peaks["right_edges"] - 1, strict=True):
        start, stop = int(left), int(min(right + window, left + _MAX_WINDOWS * window))
        (leader, most), *rest = Counter(speakers[start:stop]).most_common(2)
        if start >= done and leader == main and all(count < most for _, count in rest):
            yield Scene(start, stop, main)
            done = stop
