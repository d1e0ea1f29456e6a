"""Tables with one turn to a row: CSV, TSV or JSON lines."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from corpora import columns, delimited, json_lines
from corpora.columns import Columns, Record
from corpora.errors import Pa3Error
from corpora.reading import WHOLE, Reading
from corpora.text_files import blaming, read_lines

SUFFIXES = (".csv", ".tsv", ".jsonl")
TURNS = Columns(
    {
        "speaker": columns.SPEAKER,
        "text": columns.TEXT,
        "dialogue": columns.DIALOGUE,
        "label": columns.LABEL,
    },
    required=("speaker", "text"),
    skipped_if_nested=("label",),
)


def read(lines: list[str], prefix: str, reading: Reading, suffix: str = "") -> None:
    for row in _in_dialogues(_records(lines, TURNS, suffix), prefix):
        dialogue, speaker, text = row["dialogue"], row.get("speaker", ""), row.get("text", "")
        reading.add(dialogue, speaker, text, label=row.get("label", ""))


def turns(path: Path, wanted: Columns) -> Iterator[Record]:
    """Of a table, or of a folder of tables."""
    for table in files(path):
        lines, prefix = read_lines(table), f"{table.name}/" if path.is_dir() else ""
        with blaming(table):
            yield from _in_dialogues(_records(lines, wanted, table.suffix), prefix)


def files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    tables = [file for file in sorted(path.iterdir()) if _is_table(file)]
    if not tables:
        raise Pa3Error(f"{path} holds no file ending in {', '.join(SUFFIXES)}")
    return tables


def _records(lines: list[str], wanted: Columns, suffix: str) -> Iterator[Record]:
    first = next((line.strip() for line in lines if line.strip()), None)
    if first is None:
        raise Pa3Error("it is empty")
    is_json = first.startswith("{") or suffix.lower() in (".json", ".jsonl")
    return (json_lines if is_json else delimited).records(lines, wanted)


def _in_dialogues(records: Iterable[Record], prefix: str) -> Iterator[Record]:
    """Rows that each name their `dialogue`. An empty cell continues the one above."""
    dialogue = WHOLE
    for row in records:
        dialogue = row.get("dialogue", "").strip() or dialogue
        row["dialogue"] = prefix + dialogue
        yield row


def _is_table(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES and not file.name.startswith(".")
