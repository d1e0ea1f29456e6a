import hashlib
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from corpora import catalog, masac
from corpora.download import fetch
from corpora.errors import Pa3Error
from corpora.summary import summarise
from evaluation.floors import floors
from evaluation.rouge import Rouge


def local_copy(name):
    if not (Path(os.environ.get("PA3_DATA", "")) / name).is_dir():
        pytest.skip(f"needs $PA3_DATA/{name}")
    return catalog.load(name)


def sizes(corpus):
    return [(part["dialogues"], part["turns"]) for part in summarise(corpus)["splits"].values()]


def test_masac_has_its_published_size_and_one_name_for_each_lead():
    corpus = local_copy("masac")
    assert sizes(corpus) == [(343, 8505), (46, 1354), (57, 1580)]
    assert corpus.dropped == {"no speaker": 1}
    speakers = summarise(corpus)["speakers"]
    assert list(speakers)[:5] == ["maya", "indravardhan", "sahil", "monisha", "rosesh"]
    assert not {"indu", "monish", "roshesh", "sahi", "nan", "maya "} & set(speakers)


def test_masacs_floors():
    corpus = local_copy("masac")
    examples = corpus.examples("test", 1)
    references = [example.reply for example in examples]
    scores = [Rouge()(floor, references)["rouge1"] for floor in floors(corpus, examples).values()]
    assert scores == pytest.approx([7.1, 9.0, 10.1], abs=0.1)


def test_masac_by_episode_shares_no_episode():
    local_copy("masac")
    episodes = masac.read_with_episodes()[1]
    parts = [
        {episodes[d.id] for d in part} for part in catalog.load("masac-episodes").splits.values()
    ]
    assert all(parts) and sum(map(len, parts)) == len(set(episodes.values()))


def test_masac_by_speaker_scores_only_strangers():
    local_copy("masac")
    corpus = catalog.load("masac-speakers")
    validation, test = ({e.speaker for e in corpus.examples(s, 1)} for s in ("validation", "test"))
    assert validation and test == {"rosesh"}
    assert not (validation | test) & set(corpus.speakers())


def test_the_planted_twins_differ_only_in_style():
    planted, twin = (catalog.read(name).rows for name in ("planted", "planted-twin"))
    assert planted[::2] == twin[::2]
    assert [row.label for row in planted] == [row.label for row in twin]
    assert len({row.label for row in planted if row.text.startswith("oye")}) == 1
    assert len({row.label for row in twin if row.text.startswith("oye")}) == 5


def test_melds_dialogues_do_not_merge_across_splits():
    assert sizes(local_copy("meld")) == [(1038, 9989), (114, 1109), (280, 2610)]


def test_the_sample_is_fixed_and_gives_each_speaker_a_trait(sample):
    assert catalog.load("Sample").fingerprint() == sample.fingerprint()
    assert set(sample.traits) == set(sample.speakers())
    assert len(set(sample.traits.values())) == 5


@pytest.fixture
def site(tmp_path):
    (tmp_path / "file.txt").write_text("namaste")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_verified_and_kept(home, site, tmp_path):
    digest = hashlib.sha256(b"namaste").hexdigest()
    assert fetch("toy", f"{site}/file.txt", digest).read_text() == "namaste"
    (tmp_path / "file.txt").unlink()
    assert fetch("toy", f"{site}/file.txt", digest).read_text() == "namaste"


@pytest.mark.parametrize(("name", "cause"), [("file.txt", "checksum"), ("gone.txt", "404")])
def test_a_failed_download_names_its_cause_and_keeps_nothing(home, site, name, cause):
    with pytest.raises(Pa3Error, match=rf"{cause}.*PA3_DATA/toy"):
        fetch("toy", f"{site}/{name}", "0" * 64)
    assert not list(home.rglob("*.txt"))
