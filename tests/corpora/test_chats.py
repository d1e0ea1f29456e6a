import json
import zipfile
from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora import archives, catalog
from corpora.errors import Pa3Error
from tests.corpora import exports
from tests.corpora.exports import LRM, STAMPS, android, ios, timed

TURNS = [("Asha", "chai?"), ("Dev", "haan"), ("Asha", "adrak wali")]
WRITERS = [
    *(android, ios, exports.telegram, exports.telegram_account),
    *(exports.discord_json, exports.discord_csv, exports.openai),
]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    path = tmp_path_factory.mktemp("chats") / "chat.txt"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return catalog.read(str(path)).rows

    return read


def said(rows):
    return [(row.speaker, row.text) for row in rows]


@pytest.mark.parametrize("write", WRITERS)
@settings(max_examples=25)
@given(turns=exports.chats, encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_chat_reads_back_whatever_its_file_is_called(rows, write, turns, encoding):
    assert said(rows(write(timed(turns)), encoding)) == turns


@given(turns=exports.chats.filter(lambda turns: "a: b" not in str(turns)))
def test_a_transcript_reads_back(rows, turns):
    assert said(rows("A play\n\n" + exports.transcript(timed(turns)))) == turns


@pytest.mark.parametrize("write", WRITERS)
@settings(max_examples=25)
@given(cut=st.integers(0, 400), noise=st.text('{}[]":,\n\\ 1a', max_size=3))
def test_a_damaged_export_is_read_or_refused(rows, write, cut, noise):
    text = write(timed(TURNS))
    try:
        assert rows(text[:cut] + noise + text[cut + 5 :])
    except Pa3Error as error:
        assert "chat.txt" in str(error)


@pytest.mark.parametrize("write", [android, ios])
@pytest.mark.parametrize("locale", STAMPS)
def test_every_locale_gives_the_same_times(rows, write, locale):
    messages = timed(TURNS * 30)
    found = rows(write(messages, STAMPS[locale]))
    assert said(found) == TURNS * 30
    assert [row.time for row in found] == [t.replace(tzinfo=UTC).timestamp() for t, *_ in messages]


@pytest.mark.parametrize("write", [android, ios, exports.transcript])
def test_spaces_that_do_not_break_are_spaces(rows, write):
    turns = [("Dr.\xa0Dev", "haan\xa0ji"), ("Asha", "ok")]
    assert said(rows(write(timed(turns)).replace(" ", "\xa0"))) == turns


@pytest.mark.parametrize("other", ["germany", "sweden", "korea"])
def test_a_line_from_another_phone_continues_the_message(rows, other):
    pasted = android(timed(TURNS), STAMPS[other]) + ios(timed(TURNS[:1])).strip()
    turns = [("Dev", f"dekho\n{pasted}"), ("Asha", "lol")]
    assert said(rows(android(timed(turns)))) == turns


@pytest.mark.parametrize(
    ("body", "typed"),
    [
        ("<Médias omis>", None),
        ("<メディアなし>", None),
        ("<Без медиафайлов>\nlook", "look"),
        ("Ce message a été supprimé.", None),
        ("ciao <Questo messaggio è stato modificato>", "ciao"),
        ("VID-20250101-WA0001.mp4 (fitxer)\nmira", "mira"),
        ("rent.pdf (fichier joint)\nrent.pdf", None),
        *((text, text) for text in ("<br>", "<big sigh>", "hi <Your Name>", "a.pdf (old one)")),
    ],
)
def test_androids_markers_are_known_by_shape(rows, body, typed):
    found = said(rows(android(timed([("Dev", "hi"), ("Asha", body)]))))
    assert found[1:] == ([("Asha", typed)] if typed else [])


@pytest.mark.parametrize(
    ("mark", "body", "typed"),
    [
        ("", f"{LRM}Anruf verpasst", None),
        (LRM, f"schau\nmal {LRM}Bild weggelassen", "schau\nmal"),
        (LRM, f"Miete.pdf • {LRM}2 Seiten {LRM}<Anhang: 01-Miete.pdf>", None),
        (LRM, f"Miete.docx {LRM}Dokument weggelassen", None),
        (LRM, f"neu {LRM}Bild weggelassen {LRM}<Diese Nachricht wurde bearbeitet.>", "neu"),
        (LRM, f"try amazon.in {LRM}image omitted", "try amazon.in"),
        ("", f"a{LRM}b", f"a{LRM}b"),
    ],
)
def test_markers_on_ios_follow_a_mark(rows, mark, body, typed):
    found = said(rows(ios(timed([("Dev", "hi")])) + mark + ios(timed([("~\u202fAsha", body)]))))
    assert found[1:] == ([("Asha", typed)] if typed else [])


def test_a_quoted_title_is_no_sender_but_a_nickname_is(rows):
    notice = android(timed([("Dev hat die Gruppe „Plan", "Goa“ erstellt\nzweite Zeile")]))
    turns = [('Raj "Bhai"', 'he said "no"')]
    assert said(rows(notice + android(timed(turns)))) == turns


def test_namesakes_stay_apart_and_forwards_are_dropped(rows):
    chat = exports.telegram_chat(timed([("Asha", "one"), ("Asha", "two"), ("Dev", "three")]))
    chat["messages"][1]["from_id"] = "another"
    chat["messages"][2]["forwarded_from"] = "News"
    assert said(rows(json.dumps(chat))) == [("Asha", "one"), ("Asha (2)", "two")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("It rained all day.\nNote: nobody came.\n", "no speaker"),
        (exports.telegram(timed(TURNS))[:-9], "JSON is broken"),
        ('{"guild": {}, "messages": [1]}', "not laid out"),
    ],
)
def test_what_is_no_chat_is_refused_by_cause(rows, text, cause):
    with pytest.raises(Pa3Error, match=cause):
        rows(text)


def test_an_accounts_notes_are_no_chat(rows):
    notes = exports.telegram_chat(timed([("Asha", "my secret")])) | {"type": "saved_messages"}
    account = {"chats": {"list": [notes, exports.telegram_chat(timed(TURNS))]}}
    assert said(rows(json.dumps(account))) == TURNS


def test_namesakes_keep_their_names_across_files(tmp_path):
    for name, order in (("a.json", "12"), ("b.json", "21")):
        chat = exports.telegram_chat(timed([(number, number) for number in order]))
        for message in chat["messages"]:
            message["from"] = "Sam"
        (tmp_path / name).write_text(json.dumps(chat))
    assert set(said(catalog.read(str(tmp_path)).rows)) == {("Sam", "1"), ("Sam (2)", "2")}


def test_a_labelled_title_does_not_make_an_export_a_transcript(rows):
    assert said(rows("Chat: Family\nExported: March\n" + android(timed(TURNS)))) == TURNS


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return str(path)


def test_a_zip_gives_its_chat_and_no_attachment(tmp_path, monkeypatch):
    opened, stock = [], zipfile.ZipFile.open
    path = zipped(
        tmp_path / "export.zip",
        {
            "x/1-play.txt": exports.transcript(timed(TURNS)),
            "x/2-bills.csv": b"\xff\x00",
            "x/3-photo.jpg": "",
            "x/Discussion.txt": android(timed(TURNS)),
            "__MACOSX/x/._Discussion.txt": android(timed(TURNS)),
        },
    )
    monkeypatch.setattr(
        zipfile.ZipFile, "open", lambda self, e: opened.append(e.filename) or stock(self, e)
    )
    assert said(catalog.read(path).rows) == TURNS
    assert "x/3-photo.jpg" not in opened


def test_a_zip_that_swells_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_HARMLESS_BYTES", 1000)
    with pytest.raises(Pa3Error, match="expands"):
        catalog.read(zipped(tmp_path / "a.zip", {"_chat.txt": android(timed(TURNS)) * 9000}))


def test_a_folder_mixes_formats_and_skips_the_rest(tmp_path):
    (tmp_path / "old").mkdir()
    zipped(tmp_path / "a.zip", {"_chat.txt": ios(timed(TURNS))})
    (tmp_path / "b.csv").write_text("speaker,text\nIra,hello\n")
    (tmp_path / "notes.txt").write_text("Petrol: 1200\nKhana: 860\n")
    (tmp_path / "old/b.csv").write_text("speaker,text\nIra,a backup\n")
    (tmp_path / "old/result.json").write_text(exports.telegram(timed(TURNS)))
    reading = catalog.read(str(tmp_path))
    assert said(reading.rows) == [*TURNS, ("Ira", "hello"), *TURNS]
    assert reading.dropped == {"a file that is no chat": 2}
