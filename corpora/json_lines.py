"""JSON lines: one object for each turn."""

import json
from collections.abc import Iterator
from functools import lru_cache

from corpora.columns import Columns, Record
from corpora.errors import Pa3Error

# Numbers stay as they were typed: 1.50 is a message, not a quantity.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None).decode


def records(lines: list[str], columns: Columns) -> Iterator[Record]:
    locate = lru_cache(maxsize=256)(columns.locate)
    seen: set[str] = set()
    for number, fields in objects(lines):
        values = list(fields.values())
        record = {
            column: text(values[index], f"line {number}: {column!r}")
            for column, index in locate(tuple(fields)).items()
            if not (column in columns.skipped_if_nested and isinstance(values[index], list | dict))
        }
        seen.update(record)
        yield record
    if lacking := columns.missing(list(seen)):
        raise Pa3Error(f"no line has a {lacking} key")


def objects(lines: list[str]) -> Iterator[tuple[int, dict[str, object]]]:
    """Each with the number of its line."""
    return ((n, _object(line, n)) for n, line in enumerate(lines, start=1) if line.strip())


def _object(line: str, number: int) -> dict[str, object]:
    try:
        fields = _decode(line)
    except ValueError, RecursionError:
        fields = None
    if not isinstance(fields, dict):
        raise Pa3Error(f"line {number} is not a JSON object; write one object on each line")
    return fields


def text(value: object, where: str) -> str:
    if isinstance(value, list | dict):
        raise Pa3Error(f"{where} must be text, not a JSON array or object")
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    try:
        value.encode()
    except UnicodeEncodeError:
        raise Pa3Error(f"{where} holds half of an escaped character") from None
    return value
