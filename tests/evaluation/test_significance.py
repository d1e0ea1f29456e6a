import numpy as np
import pytest

from corpora.dialogue import Example
from evaluation.significance import clusters, paired

DIALOGUES, REPLIES, STUDIES = 50, 4, 800
CLUSTER = np.repeat(np.arange(DIALOGUES), REPLIES)


def studies(by_seed, by_dialogue, effect=0.0, comparisons=1, cluster=CLUSTER):
    """Three seeds each, over replies of unequal size."""
    random = np.random.default_rng(0)
    for _ in range(STUDIES):
        sizes = random.integers(5, 80, len(cluster))
        rates = effect + random.normal(0, by_seed, (3, 1)) + random.normal(0, 2, (3, len(cluster)))
        rates += random.normal(0, by_dialogue, DIALOGUES)[cluster]
        yield paired(rates * sizes, sizes, cluster, comparisons)


@pytest.mark.parametrize(("by_seed", "by_dialogue"), [(0, 0), (0, 3), (0.3, 1), (1, 1), (5, 0)])
def test_false_positives_stay_near_five_percent(by_seed, by_dialogue):
    assert 0.025 <= np.mean([found.sign != 0 for found in studies(by_seed, by_dialogue)]) <= 0.065


def test_a_few_long_dialogues_do_not_raise_them():
    uneven = np.repeat(np.arange(DIALOGUES), [60, 40, 30] + [2] * (DIALOGUES - 3))
    assert np.mean([found.sign != 0 for found in studies(0, 3, cluster=uneven)]) <= 0.065


def test_four_comparisons_share_the_five_percent():
    assert np.mean([found.sign != 0 for found in studies(1, 1, comparisons=4)]) <= 0.02


def test_the_detectable_effect_is_detected():
    # It is the variance, and not its root, that a study estimates without bias.
    size = np.sqrt(np.mean([found.detectable**2 for found in studies(0.3, 1)]))
    assert 0.75 <= np.mean([found.sign == -1 for found in studies(0.3, 1, -size)]) <= 0.92


def test_equal_models_and_single_dialogues_give_no_effect():
    assert paired(np.zeros((3, 4)), [1] * 4, [0, 0, 1, 1], 1)[:2] == (0, 0)
    assert paired(np.ones((3, 4)), [1] * 4, [0] * 4, 1).sign == 0


def test_one_long_chat_is_cut_into_stretches():
    assert clusters([Example((), "A", "", dialogue="all")] * 42) == [0] * 21 + [1] * 21
    many = [Example((), "A", "", dialogue=str(n // 30)) for n in range(300)]
    assert len(set(clusters(many))) == 10
