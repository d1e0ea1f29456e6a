import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import catalog
from corpora.dialogue import SPLITS, Dialogue, Example, Turn
from corpora.errors import Pa3Error
from corpora.reading import Reading, Row
from corpora.splits import split


@given(st.lists(st.integers(1, 9), min_size=1, max_size=30))
def test_every_turn_lands_in_exactly_one_split(lengths):
    rows = [
        Row(str(d), "A", f"{d}/{t}", None, f"{d}/{t}")
        for d, n in enumerate(lengths)
        for t in range(n)
    ]
    splits, method = split(Reading(rows))
    texts = [turn.text for name in SPLITS for d in splits[name] for turn in d.turns]
    assert sorted(texts) == sorted(row.text for row in rows)
    assert texts == [label for name in SPLITS for d in splits[name] for label in d.labels]
    if method == "by dialogue":
        assert sum(map(len, splits.values())) == len(lengths)
        assert all(any(len(d.turns) > 1 for d in splits[name]) for name in SPLITS)


def test_one_long_chat_is_cut_into_consecutive_stretches():
    splits, _ = split(Reading([Row("all", "A", str(n), None, "") for n in range(100)]))
    spans = [(d.turns[0].text, d.turns[-1].text) for name in SPLITS for d in splits[name]]
    assert spans == [("0", "79"), ("80", "89"), ("90", "99")]


@pytest.mark.parametrize(
    "lengths", [(40, 900, 900), (3000, 30, 30, 30), (500,) * 4, (100, 300) * 20]
)
def test_training_gets_most_of_the_turns_however_they_are_grouped(lengths):
    rows = [Row(str(d), "A", f"{d}/{t}", None, "") for d, n in enumerate(lengths) for t in range(n)]
    splits, _ = split(Reading(rows))
    shares = [sum(len(d.turns) for d in splits[name]) / len(rows) for name in SPLITS]
    assert shares == pytest.approx([0.8, 0.1, 0.1], abs=0.03)


def test_a_chat_beside_its_copy_is_not_tested_on_itself():
    splits, _ = split(Reading([Row(d, "A", str(n), None, "") for d in "ab" for n in range(100)]))
    train, validation, test = ({t for d in splits[name] for t in d.turns} for name in SPLITS)
    assert (len(train), len(validation), len(test), len(train | validation | test)) == (
        80,
        10,
        10,
        100,
    )


def test_copies_of_a_dialogue_share_a_split():
    rows = [Row(str(d), "A", f"{d % 10}/{t}", None, "") for d in range(50) for t in range(2)]
    splits, _ = split(Reading(rows))
    assert [len({d.turns for d in splits[name]}) for name in SPLITS] == [8, 1, 1]


def test_names_that_differ_in_case_or_spacing_are_one_speaker():
    splits, _ = split(
        Reading(
            [Row("d", name, "hi", None, "") for name in ["a\xa0b", "A B", "A B", "\uff21  B"] * 9]
        )
    )
    assert {turn.speaker for d in splits["train"] for turn in d.turns} == {"A B"}


def test_an_example_holds_only_earlier_turns():
    a, b, c, d = (Turn(name, name.lower()) for name in "ABCD")
    assert list(Dialogue("1", (a, b, c, d)).examples(context_turns=2)) == [
        Example((a,), "B", "b", dialogue="1"),
        Example((a, b), "C", "c", dialogue="1"),
        Example((b, c), "D", "d", dialogue="1"),
    ]


def test_too_little_to_train_on_is_refused(tmp_path):
    (tmp_path / "few.csv").write_text("speaker,text\nA,hi\nB,ho\n")
    with pytest.raises(Pa3Error, match="too small"):
        catalog.load_for_training(str(tmp_path / "few.csv"))
