import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import catalog, text_files
from corpora.errors import Pa3Error

CLEAN = [("Asha", "chai, ya coffee?"), ("Ravi", "NA"), ("Asha", "ठीक है")]


def turns(path):
    return [(row.speaker, row.text) for row in catalog.read(str(path)).rows]


@pytest.mark.parametrize(
    "text",
    [
        'speaker,text\nAsha,"chai, ya coffee?"\nRavi,NA\nAsha,ठीक है\n',
        "TEXT;Speaker \r\nchai, ya coffee?;Asha\r\nNA;Ravi\r\nठीक है;Asha",
        "sep=;\nOur chat;\n\nspeaker;text\nAsha;chai, ya coffee?\n;\n\nRavi;NA\nAsha;ठीक है\n",
        "speaker\ttext\t\nAsha\tchai, ya coffee?\t\nRavi\tNA\t\nAsha\tठीक है\t\n",
        'speaker, text\rAsha, "chai, ya coffee?"\rRavi, NA\rAsha, ठीक है\r',
        "speaker|text\nAsha|chai, ya coffee?\nspeaker|text\nRavi|NA\nAsha|ठीक है\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "chat.csv").write_bytes(text.encode(encoding))
    assert turns(tmp_path / "chat.csv") == CLEAN


cells = st.text(st.sampled_from('ab ,;|\t"\n\u2028क😀'), min_size=1, max_size=8).filter(
    lambda cell: cell == cell.strip()
)
tables = st.lists(st.tuples(cells, cells), min_size=1, max_size=5)


@given(rows=tables, delimiter=st.sampled_from(",;\t|"), quoting=st.sampled_from([0, 1]))
def test_what_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, delimiter, quoting):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerows([("speaker", "text"), *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(buffer.getvalue().encode())
    assert turns(path) == rows


@given(rows=tables, escaped=st.booleans())
def test_json_lines_are_read_back(tmp_path_factory, rows, escaped):
    lines = [json.dumps({"Text": t, "speaker": s}, ensure_ascii=escaped) for s, t in rows]
    path = tmp_path_factory.getbasetemp() / "written.jsonl"
    path.write_bytes("\n".join(lines).encode())
    assert turns(path) == rows


@given(body=st.binary(max_size=40) | st.text('{}[]":,\t\n\0a1', max_size=40).map(str.encode))
@pytest.mark.parametrize("start", [b"", b"speaker,text\n", b"text\tspeaker\n", b'{"speaker":'])
def test_any_bytes_give_turns_or_one_line(tmp_path_factory, start, body):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_bytes(start + body)
    try:
        assert all(speaker and text for speaker, text in turns(path))
    except Pa3Error as error:
        assert "\n" not in str(error)


def test_stray_quotes_in_raw_tsv_join_no_rows(tmp_path):
    (tmp_path / "raw.tsv").write_text('speaker\ttext\nA\t"kal\nB\thaan\nA\tdekhenge"\n')
    assert turns(tmp_path / "raw.tsv") == [("A", '"kal'), ("B", "haan"), ("A", 'dekhenge"')]


def test_json_numbers_stay_as_typed_and_dropped_rows_are_counted(tmp_path):
    path = tmp_path / "chat.jsonl"
    path.write_text('{"speaker":7,"text":1.50}\n{"speaker":"A","text":null}\n{"text":"hi"}\n')
    assert turns(path) == [("7", "1.50")]
    assert catalog.read(str(path)).dropped == {"no text": 1, "no speaker": 1}


def test_an_empty_dialogue_cell_continues_the_dialogue(tmp_path):
    (tmp_path / "c.csv").write_text("Dialogue ID,speaker,text\n1,A,a\n,B,b\n2,A,c\n")
    assert [row.dialogue for row in catalog.read(str(tmp_path)).rows] == [
        "c.csv/1",
        "c.csv/1",
        "c.csv/2",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"who,text\nA,hi\n", "no 'speaker' column among 'who', 'text'"),
        (b"speaker;line\nA;hi\n", "no 'text' column"),
        (b"speaker,text,Text\nA,hi,ho\n", "two columns are named 'text'"),
        (b"speaker,text\nA,hi\nB,one, two\n", "line 3 has 3 fields"),
        (b'speaker,text\nA,"hi\nB,ho\n', "line 2 has an unmatched quote"),
        (b"speaker,text\nA,caf\xe9\n", "not UTF-8"),
        (b"speaker,text\n", "is empty"),
        (b"\n \n", "is empty"),
        (b'{"text": "hi"}\n', "no line has a 'speaker' key"),
        (b'{"speaker": "A", "text": "hi"}\n{"speaker"', "line 2 is not a JSON object"),
        (b'{"speaker": "A", "text": ["hi"]}', "must be text"),
        (b'{"speaker": "A", "text": "\\ud83d"}', "half of an escaped character"),
    ],
)
def test_a_bad_table_is_refused_by_cause(tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(Pa3Error, match=cause):
        catalog.read(str(tmp_path / "bad.csv"))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(text_files.MAX_FILE_BYTES + 1)
    with pytest.raises(Pa3Error, match="limit of 1 GiB"):
        catalog.read(str(tmp_path / "huge.csv"))


@pytest.mark.parametrize(
    ("value", "label"), [("Joy", "joy"), (True, "true"), (2, "2"), (None, ""), (["a"], "")]
)
def test_a_json_label_is_any_single_value(tmp_path, value, label):
    line = json.dumps({"speaker": "Asha", "text": "chai?", "label": value})
    (tmp_path / "chat.jsonl").write_text(line)
    assert catalog.read(str(tmp_path / "chat.jsonl")).rows[0].label == label
