"""Exports in JSON, which can be far larger than the text in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import IO, Any

import ijson

from corpora.errors import Pa3Error
from corpora.text_files import pieces


def items(stream: IO[bytes], path: str) -> Iterator[Any]:
    """One item at a time of the list at this dotted path."""
    stream.seek(0)
    chunks = (piece.encode() for piece in pieces(stream) if piece)
    return ijson.items(ijson.from_iter(chunks), f"{path}.item")


@contextmanager
def laid_out_by(app: str) -> Iterator[None]:
    try:
        yield
    except ijson.JSONError, UnicodeError:
        raise Pa3Error("the JSON is broken or cut off; export it again") from None
    except KeyError, TypeError, AttributeError, ValueError:
        raise Pa3Error(f"this JSON is not laid out as {app} writes it") from None


def iso_seconds(text: str) -> int | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
