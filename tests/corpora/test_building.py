import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from corpora.dialogue import Dialogue, Turn
from corpora.errors import Pa3Error
from corpora.labelled import building, catalog, ratings, scenes


def spoken(speakers):
    return tuple(Turn(name, f"line {index}") for index, name in enumerate(speakers))


def test_scenes_lie_around_each_speakers_peaks():
    assert scenes.find(spoken("abacadefgbhbib"), window=5) == [(0, 5, "a"), (9, 14, "b")]


@given(st.text("abcd", max_size=60), st.integers(2, 8))
def test_the_main_speaker_says_most_in_every_scene(speakers, window):
    for start, stop, main in scenes.find(spoken(speakers), window):
        counts = Counter(speakers[start:stop])
        assert counts.pop(main) > max([1, *counts.values()])


def rated(*rows):
    return {str(scene): dict(zip("xyz", row, strict=False)) for scene, row in enumerate(rows)}


def test_kappas_match_their_definitions():
    rows = [(1, 1, 1), (1, 0, 0), (-1, -1, 0), (0, 0, 0), (1, -1, 1)]
    x, y, z = zip(*rows, strict=True)
    cohens = [cohen_kappa_score(*pair) for pair in ((x, y), (x, z), (y, z))]
    assert ratings.pairwise_kappa(rated(*rows)) == pytest.approx(sum(cohens) / 3)
    agreed, chance = 3 / 5, (6**2 + 6**2 + 3**2) / 15**2
    assert ratings.fleiss_kappa(rated(*rows)) == pytest.approx((agreed - chance) / (1 - chance))
    assert ratings.fleiss_kappa(rated((1, 1))) is ratings.pairwise_kappa(rated((1,))) is None


@pytest.mark.parametrize(
    ("sums", "labels"), [((-1, 0, 0, 1, 1), (0, 0, 0, 1, 1)), ((-1, 1, 1, 1), (0, 1, 1, 1))]
)
def test_ties_at_the_median_even_out_the_halves(sums, labels):
    assert tuple(ratings.median_split(rated(*zip(sums))).values()) == labels


def test_one_long_chat_is_parted_only_where_no_scenes_overlap():
    rows = list(building.scene_rows([Dialogue("d", spoken("abacabbxyz" * 30))], window=5))
    assert len({row["dialogue"] for row in rows}) > len({row["group"] for row in rows}) >= 20
    assert len({(row["text"], row["group"]) for row in rows}) == len({row["text"] for row in rows})


def test_rated_scenes_become_a_corpus_that_keeps_their_dialogue_together(tmp_path):
    others = [Dialogue(str(number), spoken("xy")) for number in range(20)]
    rows = building.scene_rows([Dialogue("d", spoken("abacadefgbhbib")), *others], window=5)
    (cut := tmp_path / "scenes.jsonl").write_text("\n".join(map(json.dumps, rows)))
    table = tmp_path / "ratings.csv"
    table.write_text("scene,annotator,openness\nscene1,x,1\nscene1,y,0\nscene2,x,-1\n")
    labelled, _ = building.labelled_rows(cut, table)
    (out := tmp_path / "out.jsonl").write_text("\n".join(map(json.dumps, labelled)))
    passages = catalog.load(str(out)).passages
    assert [(p.speaker, p.labels, len(p.turns)) for p in passages] == [
        ("a", {"openness"}, 5),
        ("b", set(), 5),
    ]
    assert passages[0].group == passages[1].group
    for line, cause in (("scene1,x,2", "write -1, 0 or 1"), ("scene9,x,1", "no scene 'scene9'")):
        table.write_text(f"scene,annotator,openness\n{line}\n")
        with pytest.raises(Pa3Error, match=cause):
            building.labelled_rows(cut, table)
