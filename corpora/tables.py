"""A user's own dialogues: a table, or a folder of tables."""

from pathlib import Path

from corpora import delimited, json_lines
from corpora.errors import Pa3Error
from corpora.reading import Reading
from corpora.text_files import read_lines

_SUFFIXES = (".csv", ".tsv", ".jsonl")


def read(path: Path) -> Reading:
    reading = Reading()
    if not path.is_dir():
        _read_table(path, reading, prefix="")
        return reading
    tables = [file for file in sorted(path.iterdir()) if _is_table(file)]
    if not tables:
        raise Pa3Error(f"{path} holds no file ending in {', '.join(_SUFFIXES)}")
    for table in tables:
        _read_table(table, reading, prefix=f"{table.name}/")
    return reading


def _is_table(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")


def _read_table(path: Path, reading: Reading, prefix: str) -> None:
    lines = read_lines(path)
    first = next((line.strip() for line in lines if line.strip()), None)
    if first is None:
        raise Pa3Error(f"{path} is empty")
    is_json = first.startswith("{") or path.suffix.lower() in (".json", ".jsonl")
    dialogue = "all"
    try:
        for record in (json_lines if is_json else delimited).records(lines):
            dialogue = record.dialogue.strip() or dialogue
            reading.add(prefix + dialogue, record.speaker, record.text, label=record.label)
    except Pa3Error as error:
        raise Pa3Error(f"{path}: {error}") from None
