"""Which passages of a user's table give each other away, and so must stay in one fold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from corpora.labelled.passages import MIN_GROUPS, Passage

_LARGEST_GROUP = 0.2
_PERSONAL = 0.9  # Below one, so that a mistyped label does not change the protocol.


class Ties(NamedTuple):
    """What a passage can share with others. Each is empty where the table does not say."""

    author: str
    scene: str
    group: str


def grouped(passages: Sequence[Passage], ties: Sequence[Ties]) -> tuple[list[Passage], str]:
    """Give each passage its group, and say what a group is.

    Every tie holds if that leaves enough groups. Otherwise the tie that leaks least gives way.
    """
    kinds = [kind for kind in Ties._fields if any(getattr(tie, kind) for tie in ties)]
    groups = _linked(passages, ties, kinds)
    if "author" in kinds and len(kinds) > 1 and not _are_enough(groups):
        loosest = "scene" if _is_personal(passages) else "author"
        kinds = [kind for kind in kinds if kind != loosest]
        groups = _linked(passages, ties, kinds)
    unit = kinds[0] if kinds else "text"
    if kinds and len(set(groups)) != len({getattr(tie, unit) for tie in ties}):
        unit = "group"
    return [p._replace(group=group) for p, group in zip(passages, groups, strict=True)], unit


def _linked(passages: Sequence[Passage], ties: Sequence[Ties], kinds: list[str]) -> list[str]:
    """Passages that share any of these, even through others, get one name."""
    leaders: dict[tuple[str, str], tuple[str, str]] = {}

    def leader(key: tuple[str, str]) -> tuple[str, str]:
        while (above := leaders.setdefault(key, key)) != key:
            leaders[key], key = leaders[above], above
        return key

    firsts = []
    for passage, tie in zip(passages, ties, strict=True):
        keys = [(kind, name) for kind in kinds if (name := getattr(tie, kind))]
        first, *others = keys or [("text", passage.turns[0].text)]  # Copies stay together.
        for other in others:
            leaders[leader(other)] = leader(first)
        firsts.append(first)
    return [name if len(kinds) == 1 else f"{kind} {name}" for kind, name in map(leader, firsts)]


def _are_enough(groups: list[str]) -> bool:
    sizes = Counter(groups)
    return len(sizes) >= MIN_GROUPS and max(sizes.values()) <= _LARGEST_GROUP * len(groups)


def _is_personal(passages: Sequence[Passage]) -> bool:
    """Whether a model could score by merely recognising the speaker."""
    labels = defaultdict[str, Counter[frozenset[str]]](Counter)
    for passage in passages:
        labels[passage.speaker][passage.labels] += 1
    # A speaker's first passage agrees with itself, so it does not count.
    usual = sum(max(counts.values()) - 1 for counts in labels.values())
    return usual >= _PERSONAL * (len(passages) - len(labels))
