"""Reading a user's text file: UTF-8, or UTF-16 with a byte order mark."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO

import webencodings

from corpora.errors import Pa3Error

MAX_FILE_BYTES = 2**30
_HEAD_BYTES = 2**16
# Larger pieces fragment the heap, and a long export takes four times the memory.
_PIECE_BYTES = 2**13


def read_text(path: Path) -> str:
    with opened(path) as stream:
        return "".join(pieces(stream))


def read_lines(path: Path) -> list[str]:
    with opened(path) as stream:
        return lines(stream)


def head(stream: IO[bytes]) -> str:
    """How it begins, even if it is no text."""
    return _newlines().decode(webencodings.decode(stream.read(_HEAD_BYTES), "utf-8")[0])


def pieces(stream: IO[bytes]) -> Iterator[str]:
    """Every line ends in a line feed."""
    newlines, chunks = _newlines(), iter(partial(stream.read, _PIECE_BYTES), b"")
    try:
        yield from map(newlines.decode, webencodings.iter_decode(chunks, "utf-8", "strict")[0])
    except UnicodeDecodeError as error:
        byte = stream.tell() - len(error.object) + error.start
        raise Pa3Error(f"not UTF-8 text (byte {byte}); save it with the UTF-8 encoding") from None
    yield newlines.decode("", final=True)


def lines(stream: IO[bytes]) -> list[str]:
    """Split at line feeds alone: other Unicode line breaks occur inside messages."""
    found: list[str] = []
    unfinished: list[str] = []
    for piece in pieces(stream):
        *whole, rest = piece.split("\n")
        if whole:
            found += "".join([*unfinished, whole[0]]), *whole[1:]
            unfinished.clear()
        unfinished.append(rest)
    return [*found, last] if (last := "".join(unfinished)) else found


@contextmanager
def blaming(path: PurePath) -> Iterator[None]:
    """Name the file in any error."""
    try:
        yield
    except Pa3Error as error:
        raise Pa3Error(f"{path}: {error}") from None


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Pa3Error(f"{path} is larger than the limit of 1 GiB")
    with path.open("rb") as stream, blaming(path):
        yield stream


def _newlines() -> io.IncrementalNewlineDecoder:
    return io.IncrementalNewlineDecoder(None, translate=True)
