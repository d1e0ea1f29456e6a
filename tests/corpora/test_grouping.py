import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.labelled import catalog, grouping
from corpora.labelled.grouping import Ties
from corpora.labelled.passages import monologue
from models.classify.inputs import render
from models.classify.recipe import Protocol


def load(folder, **columns):
    """Of 40 speakers with 8 rows each. A column is a function of the speaker and the row."""
    usual = {"text": lambda s, r: f"line {s} {r}", "label": lambda s, r: "ab"[s % 2]}
    cells = [
        {k: f(s, r) for k, f in (usual | columns).items()} for s in range(40) for r in range(8)
    ]
    (folder / "t.jsonl").write_text("\n".join(map(json.dumps, cells)))
    return catalog.load(str(folder / "t.jsonl"))


def named(speaker, _row):
    return f"P{speaker}"


def everybody_meets(speaker, row):
    return f"{row}/{(speaker + row) % 40 // 2}"


@pytest.mark.parametrize(
    ("columns", "unit", "count"),
    [
        ({"speaker_id": named}, "author", 40),
        ({"User name": named}, "author", 40),
        ({"speaker": named, "group": lambda s, r: "twins" * (s < 2)}, "group", 39),
        ({"speaker": named, "group": lambda s, r: f"{s // 2}/{r}"}, "group", 20),
        ({"speaker": named, "scene": lambda s, r: f"{s // 2}/{r}"}, "group", 20),
        ({"speaker": named, "scene": everybody_meets}, "author", 40),
        ({"speaker": named, "scene": everybody_meets, "label": lambda s, r: r % 3}, "scene", 160),
        ({"scene": lambda s, r: s}, "scene", 40),
        ({"text": lambda s, r: f"copy {s}"}, "text", 40),
    ],
)
def test_folds_part_nothing_that_they_need_not(tmp_path, columns, unit, count):
    corpus = load(tmp_path, **columns)
    assert (corpus.grouped_by, len({p.group for p in corpus.passages})) == (unit, count)


def test_one_mistyped_label_does_not_let_a_model_recognise_speakers(tmp_path):
    def label(speaker, row):
        return "ab"[(speaker + (speaker == row == 7)) % 2]

    assert load(tmp_path, speaker=named, scene=everybody_meets, label=label).grouped_by == "author"


def test_without_speakers_the_text_stays_whole_and_the_protocol_says_so(tmp_path):
    first = load(tmp_path, scene=lambda s, r: s).passages[0]
    assert [line.text for line in render(first, "speaker").lines] == ["line 0 0"]
    corpus = load(tmp_path)
    assert "one author can be on both sides" in Protocol().describe(corpus.grouped_by)
    assert not corpus.authors()


@given(st.lists(st.tuples(st.sampled_from("abcdefgh"), st.sampled_from(["", *"abcdefgh"]))))
def test_a_group_is_all_that_is_tied_and_no_more(pairs):
    passages = [monologue(author, "hi", frozenset()) for author, _ in pairs]
    found, _ = grouping.grouped(passages, [Ties(author, "", group) for author, group in pairs])
    for passage, pair in zip(found, pairs, strict=True):
        tied = {pair}
        for _ in pairs:
            tied |= {p for p in pairs for q in tied if p[0] == q[0] or p[1] == q[1] != ""}
        assert [p.group == passage.group for p in found] == [p in tied for p in pairs]
