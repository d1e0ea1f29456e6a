"""Comparing latent labels with known ones, under the renaming that suits them best."""

from collections import Counter
from collections.abc import Sequence

from scipy.optimize import linear_sum_assignment


def best_matching(chosen: Sequence[str], known: Sequence[str]) -> tuple[dict[str, str], float]:
    """Pair labels one to one. Give each chosen label's partner, and the agreement in percent."""
    together = Counter(zip(chosen, known, strict=True))
    ours, theirs = sorted(set(chosen)), sorted(set(known))
    table = [[together[one, other] for other in theirs] for one in ours]
    pairs = {ours[i]: theirs[j] for i, j in zip(*linear_sum_assignment(table, True), strict=True)}
    return pairs, 100 * sum(together[pair] for pair in pairs.items()) / len(chosen)


def matched_accuracy(chosen: Sequence[str], known: Sequence[str]) -> float | None:
    """Over the replies that have a known label, if any do."""
    pairs = [(one, other) for one, other in zip(chosen, known, strict=False) if other]
    return best_matching(*zip(*pairs, strict=True))[1] if pairs else None
