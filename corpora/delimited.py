"""CSV and TSV, as spreadsheets and people write them."""

import csv
from collections.abc import Iterator
from itertools import product

from corpora.columns import Columns, Record
from corpora.errors import Pa3Error
from corpora.text_files import MAX_FILE_BYTES

_DELIMITERS = ",\t;|"
_HEADER_WITHIN_LINES = 50

csv.field_size_limit(MAX_FILE_BYTES)


def records(lines: list[str], columns: Columns) -> Iterator[Record]:
    start, delimiter, header = _find_header(lines, columns)
    positions = columns.locate(header)
    width = max(index for index, name in enumerate(header) if name.strip()) + 1
    for number, cells in _rows(lines, start + 1, delimiter):
        if cells == header or not "".join(cells).strip():
            continue
        if "".join(cells[width:]).strip():
            raise Pa3Error(
                f"line {number} has {len(cells)} fields but the header has {width}; "
                f"put text that contains {delimiter!r} in double quotes"
            )
        cells += [""] * (width - len(cells))
        yield {column: cells[index] for column, index in positions.items()}


def has_header(lines: list[str], columns: Columns) -> bool:
    try:
        return bool(_find_header(lines, columns))
    except Pa3Error, csv.Error:
        return False


def _find_header(lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The header is the first line that names the columns; a title may stand above it."""
    nearest: list[str] = []
    for (index, line), delimiter in product(enumerate(lines[:_HEADER_WITHIN_LINES]), _DELIMITERS):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if not columns.missing(cells):
            return index, delimiter, cells
        nearest = max(nearest, cells, key=lambda row: (len(columns.locate(row)), len(row) > 1))
    names = ", ".join(repr(name[:40]) for name in nearest[:12])
    found = f" among {names}; name the columns in a header" if nearest else ""
    raise Pa3Error(f"no {columns.missing(nearest)} column{found}")


def _rows(lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row from `start` on, with the number of its first line."""
    body = lines[start:]
    tabs = lines[start - 1].count("\t")
    if delimiter == "\t" and all(line.count("\t") == tabs for line in body if line.strip()):
        # Every line is a whole row, so a stray quote must not join it to the next.
        for number, line in enumerate(body, start + 1):
            yield number, [_unquote(cell) for cell in line.split("\t")]
        return
    reader = csv.reader(
        (line + "\n" for line in body), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = start + 1
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num + 1
    except csv.Error:
        raise Pa3Error(
            f'line {number} has an unmatched quote; quote the whole field and write " as ""'
        ) from None


def _unquote(cell: str) -> str:
    inner = cell[1:-1]
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if quoted else cell
