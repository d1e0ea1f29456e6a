"""From annotators' ratings of -1, 0 or 1 to labels, and how far the annotators agree."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from statistics import fmean, median

from corpora import columns, tables
from corpora.columns import BIG_FIVE, Columns
from corpora.dialogue import person
from corpora.errors import Pa3Error

Ratings = Mapping[str, Mapping[str, int]]
"""Of one trait: by scene, then by annotator."""

_COLUMNS = Columns(
    {"dialogue": columns.SCENE, "annotator": ("annotator", "rater", "workerid"), **BIG_FIVE},
    required=("dialogue", "annotator"),
)
_VALUES = {"-1": -1, "\N{MINUS SIGN}1": -1, "0": 0, "1": 1, "+1": 1}


def read(path: Path) -> dict[str, Ratings]:
    """By trait. An empty cell is no rating, and an empty scene continues the one above."""
    found: defaultdict[str, defaultdict[str, dict[str, int]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for row in tables.turns(path, _COLUMNS):
        scene, annotator = row["dialogue"], person(row.get("annotator", ""))
        for trait in BIG_FIVE:
            if not (cell := row.get(trait, "").strip().removesuffix(".0")):
                continue
            where = f"{path}: the {trait} of scene {scene}"
            if cell not in _VALUES:
                raise Pa3Error(f"{where} is {cell[:20]!r}; write -1, 0 or 1")
            if not annotator or annotator in found[trait][scene]:
                raise Pa3Error(f"{where} needs one rating from each annotator, by name")
            found[trait][scene][annotator] = _VALUES[cell]
    if not found:
        raise Pa3Error(f"{path} has no rating; name its columns {', '.join(BIG_FIVE)}")
    return {trait: found[trait] for trait in BIG_FIVE if trait in found}


def median_split(ratings: Ratings) -> dict[str, bool]:
    """Scenes at the median all go to the side that makes the halves more even."""
    means = {scene: fmean(given.values()) for scene, given in ratings.items()}
    middle = median(means.values())
    above, below = sum(m > middle for m in means.values()), sum(m < middle for m in means.values())
    return {scene: m > middle or (m == middle and above < below) for scene, m in means.items()}


def pairwise_kappa(ratings: Ratings) -> float | None:
    """Cohen's kappa over all pairs of annotators, weighted by the scenes that each pair shares."""
    pairs = defaultdict(list)
    for given in ratings.values():
        for one, other in combinations(sorted(given), 2):
            pairs[one, other].append((given[one], given[other]))
    kappas = [(_cohen(shared), len(shared)) for shared in pairs.values()]
    known = [(kappa, weight) for kappa, weight in kappas if kappa is not None]
    return fmean([k for k, _ in known], [weight for _, weight in known]) if known else None


def fleiss_kappa(ratings: Ratings) -> float | None:
    """Over the scenes that have several ratings."""
    scenes = [Counter(given.values()) for given in ratings.values() if len(given) > 1]
    if not scenes:
        return None
    agreed = fmean(
        sum(n * (n - 1) for n in votes.values()) / (votes.total() * (votes.total() - 1))
        for votes in scenes
    )
    everything = sum(scenes, Counter[int]())
    return _beyond_chance(agreed, sum((n / everything.total()) ** 2 for n in everything.values()))


def _cohen(shared: list[tuple[int, int]]) -> float | None:
    one, other = (Counter(side) for side in zip(*shared, strict=True))
    chance = sum(one[value] * other[value] for value in one) / len(shared) ** 2
    return _beyond_chance(fmean(a == b for a, b in shared), chance)


def _beyond_chance(agreed: float, chance: float) -> float | None:
    return None if chance == 1 else (agreed - chance) / (1 - chance)
