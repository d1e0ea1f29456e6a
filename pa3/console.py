"""Results go to standard output and progress to standard error. Users' text stays text."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _console(stream: TextIO) -> Console:
    width = None if stream.isatty() else 160
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


results, status = _console(sys.stdout), _console(sys.stderr)


def say(text: str = "") -> None:
    results.print(printable(text), soft_wrap=True)


def note(text: str) -> None:
    status.print(printable(text), soft_wrap=True)


def stream(opening: str, pieces: Iterable[str]) -> str:
    """Show a line as it is written, and return it without its opening."""
    shown = []
    print(printable(opening), end="", flush=True)
    for piece in pieces:
        print(printable(piece), end="", flush=True)
        shown.append(piece)
    print()
    return "".join(shown)


def say_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]], decimals: int = 2) -> None:
    """Columns of numbers are aligned to the right."""
    body = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        numeric = any(isinstance(row[index], int | float) for row in body)
        table.add_column(title, justify="right" if numeric else "left", overflow="fold")
    for row in body:
        table.add_row(*(_cell(value, decimals) for value in row))
    results.print("", table, "")


def _cell(value: object, decimals: int) -> str:
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    return "" if value is None else printable(str(value))


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)
