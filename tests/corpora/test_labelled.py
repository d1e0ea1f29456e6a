import csv
import json
import os
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import archives, bnc2014, cabnc
from corpora.errors import Pa3Error
from corpora.labelled import blogs, catalog
from corpora.summary import of_labelled


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("PA3_DATA", str(tmp_path))
    return tmp_path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def said(corpus):
    return [(p.speaker, p.turns[0].text, *p.labels) for p in corpus.passages]


@pytest.mark.parametrize(
    ("name", "groups", "counts"),
    [
        ("essays", 2467, [1271, 1253, 1276, 1310, 1233]),
        ("friendspersona", 484, [462, 330, 312, 405, 332]),
        ("cabnc", 188, [17015, 17015]),
    ],
)
def test_public_corpora_have_their_published_labels(name, groups, counts):
    if not (Path(os.environ.get("PA3_DATA", "")) / name).is_dir():
        pytest.skip(f"needs $PA3_DATA/{name}")
    summary = of_labelled(catalog.load(name))
    assert (summary["groups"], list(summary["labels"].values())) == (groups, counts)


POSTS = {
    "7.male.16.Student.Leo.xml": [
        "fish & chips <3",
        " urlLink maths&nbsp;test ",
        "",
        "fish & chips <3",
    ],
    "12.female.40.Law.Aries.xml": ['the "board" met,\nat last'],
    "9.male.20.Arts.Leo.xml": ["between two groups"],
}


def blog_file(posts, layout):
    return "".join(layout.format(post) for post in posts)


@pytest.mark.parametrize("form", ["zip", "folder", "no tags", "csv"])
def test_every_form_of_the_blogs_reads_alike(data, form):
    tagged = "<date>01,May,2004</date>\r\n<post>\r\n{}\r\n</post>\r\n"
    (folder := data / "blogs").mkdir()
    if form == "zip":
        with zipfile.ZipFile(folder / "blogs.zip", "w") as zipped:
            for name, posts in POSTS.items():
                zipped.writestr(f"blogs/{name}", f"<Blog>{blog_file(posts, tagged)}</Blog>")
    elif form == "csv":
        with (folder / "blogtext.csv").open("w", newline="") as file:
            rows = [[*name.split(".")[:5], "", f"\0{p}"] for name in POSTS for p in POSTS[name]]
            csv.writer(file).writerows(
                [["id", "gender", "age", "topic", "sign", "date", "text"], *rows]
            )
    else:
        for name, posts in POSTS.items():
            layout = tagged if form == "folder" else "\r\n01,Mai,2004\r\n{}\r\n"
            write(folder / "10s" / name, blog_file(posts, layout))
    assert said(corpus := blogs.read()) == [
        ("12", 'the "board" met, at last', "33+"),
        ("7", "fish & chips <3", "13-17"),
        ("7", "maths test", "13-17"),
    ]
    assert corpus.dropped == {"no text, or a repeat": 2, "no age group": 1}


def test_a_corpus_that_users_bring_says_where_to_get_it(data):
    for name in ("blogs", "bnc2014", "cabnc"):
        with pytest.raises(Pa3Error, match=rf"https://.*\$PA3_DATA/{name}/"):
            catalog.load(name)


def test_a_damaged_or_swelling_archive_is_refused(tmp_path, monkeypatch):
    with pytest.raises(Pa3Error, match="damaged"):
        blogs.read(write(tmp_path / "blogs.zip", b"PK\x03\x04 cut off"))
    with zipfile.ZipFile(tmp_path / "blogs.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("1.male.16.a.b.xml", "a" * 2000)
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 1000)
    with pytest.raises(Pa3Error, match="limit"):
        blogs.read(tmp_path)


def test_chat_files_lose_their_markup(tmp_path):
    chat = (
        "@ID:\teng|CABNC|PS1|53;1.1|male|||\n@ID:\teng|CABNC|PS2|1;1.1|male|||\n"
        "*PS1:\tI do n't know (be)cause\n\the 's out .  \x1510_20\x15\n*PS2:\t0 . \n*PS2:\tAye . \n"
    )
    rows = cabnc.read(write(tmp_path / "a.cha", chat)).rows
    assert [(row.speaker, row.text, row.label) for row in rows] == [
        ("PS1", "I don't know because he's out", "50+"),
        ("PS2", "Aye", ""),
    ]


def test_bnc2014_keeps_pairs_of_one_age_group(data):
    def conversation(name, ages, turns):
        people = "".join(
            f'<speaker id="{who}"><exactage/><agerange>{age}</agerange></speaker>'
            for who, age in ages.items()
        )
        body = "".join(f'<u n="1" who="{who}">{text}</u>' for who, text in turns)
        text = f'<text id="{name}"><header><speakerInfo>{people}</speakerInfo></header><body>{body}</body></text>'  # noqa: E501
        write(data / "bnc2014/spoken/untagged" / f"{name}.xml", text)

    young = [("A", 'so <pause dur="short"/> <unclear>cool</unclear>?'), ("B", "<vocal/>")]
    conversation("S1", {"A": "19_29", "B": "19_29"}, [*young, ("B", "42"), ("UNKMALE", "oi")])
    conversation("S2", {"C": "50_59", "D": "90_99"}, [("C", "quite"), ("D", "...")])
    conversation("S3", {"A": "19_29", "C": "50_59"}, [("A", "gran"), ("C", "dear")])
    write(
        data / "bnc2014/spoken/tagged/S1-tgd.xml", '<text id="S1"><u who="A"><w>so</w></u></text>'
    )
    assert said(catalog.load("bnc2014")) == [("A", "so cool", "19-29"), ("C", "quite", "50+")]
    with pytest.raises(Pa3Error, match="not XML"):
        bnc2014.read(write(data / "broken.xml", "<text>"))


def test_texts_of_one_author_stay_together(tmp_path):
    table = "Author;Text;Age group\nAsha;hi;Young\nDev;ho;old\nASHA;hey;young\nIra;hm;\n"
    corpus = catalog.load(str(write(tmp_path / "t.csv", table)))
    assert corpus.attribute == (("old", "young"), True)
    assert (corpus.authors(), corpus.dropped) == ([[0, 2], [1]], {"no label": 1})
    assert [len(passage.turns) for passage in corpus.by_author().passages] == [2, 1]


def test_traits_are_independent_and_belong_to_a_scene_if_they_change(tmp_path):
    table = "scene,speaker,text,cOPN,Neuroticism\n1,A,hi,y,0\n1,B,ho,,\n2,A,hey,No,TRUE\n"
    corpus = catalog.load(str(write(tmp_path / "t.csv", table)))
    assert (corpus.attribute, corpus.grouped_by) == ((("openness", "neuroticism"), False), "scene")
    assert [(len(p.turns), *p.labels) for p in corpus.passages] == [
        (2, "openness"),
        (1, "neuroticism"),
    ]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("text,mood\nhi,a\n", "no labels"),
        ("text,openness\nhi,0.7\n", "openness is '0.7'"),
        ("text,openness,ext\nhi,1,\nho,0,1\n", "extraversion is ''"),
        ("text,label,openness\nhi,a,1\n", "both a label and traits"),
        ("text,label\nhi,EU\nho,NA\n", "the label NA"),
        ("speaker,text,label\nAsha,hi,a\n,ho,a\n", "no speaker beside 'ho'"),
    ],
)
def test_an_unclear_table_is_refused_by_cause(tmp_path, table, cause):
    with pytest.raises(Pa3Error, match=cause):
        catalog.load(str(write(tmp_path / "t.csv", table)))


@pytest.mark.parametrize(
    ("cells", "labels"),
    [("Yes n TRUE 0 N/A", ("n", "yes")), ("2 1.0 2.0 nan", ("1", "2")), ("y x 1", ("1", "x", "y"))],
)
def test_spellings_of_one_label_are_one_label(tmp_path, cells, labels):
    table = "text,label\n" + "".join(f"hi,{cell}\n" for cell in cells.split())
    assert catalog.load(str(write(tmp_path / "t.csv", table))).attribute.labels == labels


@given(st.lists(st.tuples(st.text(min_size=1).filter(str.strip), st.integers(0, 3)), min_size=1))
def test_any_text_reads_back_with_its_label(tmp_path_factory, rows):
    lines = "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows)
    corpus = catalog.load(str(write(tmp_path_factory.mktemp("t") / "t.jsonl", lines)))
    assert [row[1:] for row in said(corpus)] == [(text.strip(), str(label)) for text, label in rows]
