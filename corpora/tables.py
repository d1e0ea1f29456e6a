"""A user's own table, or a folder of tables."""

from collections.abc import Iterator
from pathlib import Path

from corpora import columns, delimited, json_lines
from corpora.columns import Columns, Record
from corpora.errors import Pa3Error
from corpora.reading import Reading
from corpora.text_files import read_lines

_SUFFIXES = (".csv", ".tsv", ".jsonl")
_TURNS = Columns(
    {
        "speaker": ("speaker",),
        "text": columns.TEXT,
        "dialogue": columns.DIALOGUE,
        "label": columns.LABEL,
    },
    required=("speaker", "text"),
    only_as_text=("label",),
)


def read(path: Path) -> Reading:
    reading = Reading()
    for row in turns(path, _TURNS):
        dialogue, speaker, text = row["dialogue"], row.get("speaker", ""), row.get("text", "")
        reading.add(dialogue, speaker, text, label=row.get("label", ""))
    return reading


def turns(path: Path, wanted: Columns) -> Iterator[Record]:
    """Rows that each name their `dialogue`. An empty cell continues the one above."""
    for table in files(path):
        prefix, dialogue = f"{table.name}/" if path.is_dir() else "", "all"
        for row in records(table, wanted):
            dialogue = row.get("dialogue", "").strip() or dialogue
            yield row | {"dialogue": prefix + dialogue}


def files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    tables = [file for file in sorted(path.iterdir()) if _is_table(file)]
    if not tables:
        raise Pa3Error(f"{path} holds no file ending in {', '.join(_SUFFIXES)}")
    return tables


def records(path: Path, wanted: Columns) -> Iterator[Record]:
    lines = read_lines(path)
    first = next((line.strip() for line in lines if line.strip()), None)
    if first is None:
        raise Pa3Error(f"{path} is empty")
    is_json = first.startswith("{") or path.suffix.lower() in (".json", ".jsonl")
    try:
        yield from (json_lines if is_json else delimited).records(lines, wanted)
    except Pa3Error as error:
        raise Pa3Error(f"{path}: {error}") from None


def _is_table(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")
