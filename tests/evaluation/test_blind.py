from collections import Counter

import numpy as np
import pytest

from corpora.errors import Pa3Error
from corpora.words import words
from evaluation.blind.analysis import analyse
from evaluation.blind.disguise import Disguise
from evaluation.blind.drawing import Plan, draw
from evaluation.blind.statistics import Estimate, alpha
from evaluation.blind.study import REAL, WHO, Answer, Design, Item, Study

PLAN = Plan("who", 40, (), (), ("Trip",), 0)


def test_guessing_is_balanced_and_no_name_shows(trained, sample):
    design = draw(PLAN, [(trained, "bot")], None)
    counts = Counter((item.system, item.speaker) for item in design.items)
    assert counts == {(system, name): 20 for system in ("bot", REAL) for name in design.choices}
    shown = " ".join(f"{item.context} {item.reply}" for item in design.items).lower()
    assert "[name]" in shown
    assert not set(words(shown)) & set(words(" ".join([*sample.speakers(), "trip"])))
    held_out = {turn.text for turn in sample.turns("test")}
    assert all(i.reply in held_out for i in design.items if i.system == REAL and "[" not in i.reply)


def test_a_name_is_hidden_in_a_script_without_spaces(sample):
    item = Item(prompt=0, context=[], speaker="Dev", reply="我是小明啊, DEV's devta", system="")
    assert Disguise(sample, ["Dev", "小明"], ())(item).reply == "我是[name]啊, [name]'s devta"


def test_systems_are_rated_on_the_same_prompts(trained):
    design = draw(PLAN._replace(kind="rate", items=3), [(trained, "a"), (trained, "b")], None)
    prompts = Counter((item.prompt, item.speaker, str(item.context)) for item in design.items)
    assert list(prompts.values()) == [3, 3, 3]


def test_a_users_prompts_replace_the_dialogue(trained):
    design = draw(PLAN._replace(items=2, prompts=["Age?", "Job?"]), [(trained, "bot")], None)
    assert {i.context[0].text for i in design.items if i.system == "bot"} == {"Age?", "Job?"}


def test_the_papers_result(home):
    items = [Item(prompt=n, context=[], speaker="A", reply="", system="bot") for n in range(20)]
    study = Study.create("paper", Design(kind="who", choices=["A", "B"], items=items))
    with pytest.raises(Pa3Error, match="nobody has answered"):
        analyse(study)
    study.record([Answer(f"rater {n // 20}", n % 20, WHO, int(n >= 94)) for n in range(140)])
    study.record([Answer("rater 0", 0, WHO, 1)])  # The first answer stands.
    found = analyse(Study.open("paper"))["systems"]["bot"]
    assert (found["correct"], found["answers"], round(found["p"], 5)) == (94, 140, 0.00003)
    assert found["accuracy_interval"][0] < 50  # Two of these seven raters are always wrong.


def test_intervals_cover_the_truth_when_raters_and_items_differ():
    random, covered = np.random.default_rng(0), []
    raters, items = np.divmod(np.arange(140), 20)
    for _ in range(300):
        skill = random.normal(size=7)[raters] + random.normal(size=20)[items]
        hits = (skill + random.normal(size=140) > 0).astype(int).tolist()
        low, high = Estimate.of(hits, raters.tolist(), items.tolist()).share_interval()
        covered.append(low <= 50 <= high)
    assert 0.93 <= np.mean(covered) < 1


def test_agreement_is_krippendorffs():
    """His own example (2011), with four raters and gaps, gives 0.849 on an interval scale."""
    units = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    pairs = [(int(value), unit) for unit, values in enumerate(units) for value in values]
    assert alpha(*zip(*pairs, strict=True)) == pytest.approx(0.849, abs=5e-4)
