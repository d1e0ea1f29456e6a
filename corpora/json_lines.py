"""JSON lines: one object for each turn."""

import json
from collections.abc import Iterator
from functools import lru_cache

from corpora import columns
from corpora.columns import Record
from corpora.errors import Pa3Error

# Numbers stay as they were typed: 1.50 is a message, not a quantity.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None).decode
_locate = lru_cache(maxsize=256)(columns.locate)


def records(lines: list[str]) -> Iterator[Record]:
    seen: set[str] = set()
    for number, line in enumerate(lines, start=1):
        if line.strip():
            fields = _fields(line, number)
            seen.update(fields)
            yield Record(**{"speaker": "", "text": "", **fields})
    if lacking := columns.missing(list(seen)):
        raise Pa3Error(f"no line has a {lacking} key")


def _fields(line: str, number: int) -> dict[str, str]:
    try:
        record = _decode(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise Pa3Error(f"line {number} is not a JSON object; write one object on each line")
    values = list(record.values())
    return {
        column: _text(values[index], f"line {number}: {column!r}")
        for column, index in _locate(tuple(record)).items()
        if column != "label" or isinstance(values[index], str)
    }


def _text(value: object, where: str) -> str:
    if isinstance(value, list | dict):
        raise Pa3Error(f"{where} must be text, not a JSON array or object")
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    try:
        value.encode()
    except UnicodeEncodeError:
        raise Pa3Error(f"{where} holds half of an escaped character") from None
    return value
