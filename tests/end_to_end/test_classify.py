import csv

import pytest

import pa3
from tests.classify.helpers import authors
from tests.commands import Command, http, listening

pytestmark = [pytest.mark.ray, pytest.mark.slow]

SWEEP = """
task: classify
protocol: {folds: 2}
grid:
  seeds: [0]
  rows: {majority: {classifier.kind: majority}, words: {}}
"""


def test_from_a_labelled_table_to_a_served_profile(tmp_path, home):
    texts = [(p.speaker, p.turns[0].text, *p.labels) for p in authors(texts=6).passages]
    with (tmp_path / "people.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("speaker", "text", "label"), *texts])
    (tmp_path / "mine.yaml").write_text(SWEEP)

    def run(words):
        return Command(*words.split(), "--json", cwd=tmp_path).json()

    assert "train ngrams" in Command("profile", "sample").failure()
    swept = run("sweep mine.yaml --data people.csv")
    assert (swept["model"], swept["protocol"]) == ("classify-people@1", "2-fold, by author")
    assert [trial["accuracy"] for trial in swept["trials"]] == [swept["accuracy"], 50] == [100, 50]
    assert run("eval classify-people@champion")["labels"] == swept["labels"]
    assert "is above the 50.0" in run("report mine")["verdict"]
    (profile,) = run("profile people.csv --speaker A1")["speakers"]["a1"]
    assert (profile["trait"], profile["status"]) == ("old", "ok")

    turns = [{"speaker": name, "text": text} for name, text, _ in texts if name == "a1"]
    expected = profile | {"profiles": [profile]}
    assert pa3.load("classify-people@champion").personality(turns) == expected
    with listening("serve", "classify-people@champion") as (_, url):
        assert http(f"{url}/v1/personality", {"turns": turns}) == (200, expected)
        assert http(f"{url}/v1/personality", {"turns": turns, "speaker": "Dev"})[0] == 422
        assert http(f"{url}/v1/respond", {"turns": turns})[0] == 404
