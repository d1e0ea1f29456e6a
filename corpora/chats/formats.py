"""Recognising a file's format by how it begins."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import IO, Literal, NamedTuple

from corpora import delimited, tables, text_files
from corpora.chats import discord, openai, telegram, transcript, whatsapp
from corpora.chats.stamps import Shape
from corpora.errors import Pa3Error
from corpora.reading import Reading

type Reader[Content] = Callable[[Content, str, Reading], None]
"""Adds a file's turns to a reading, with a prefix for the names of their dialogues."""

_LINES_COMPARED = 50
_KEY = re.compile(r'"(\w+)"\s*:')


class Format(NamedTuple):
    kind: Literal["export", "table", "transcript", "labelled lines"]
    """An export comes from an app, and may bring attachments. The last kind may be any text."""
    read: Reader[IO[bytes]]


def recognise(head: str) -> Format | None:
    if head.lstrip().startswith("{"):
        return _by_keys({key.lower() for key in _KEY.findall(head)})
    lines = head.split("\n")
    title = whatsapp.start(lines)
    above = lines[:title]
    if delimited.has_header(above, tables.TURNS):
        return Format("table", _by_lines(tables.read))
    if delimited.has_header(above, discord.COLUMNS):
        return Format("export", _by_lines(discord.read_table))
    # A transcript can quote an export, and an export can have a title such as `Chat: Family`.
    headers = 1 if title is None else sum(bool(Shape.of(line)) for line in lines[:_LINES_COMPARED])
    if (speakers := transcript.speakers(above)).total() > headers:
        converses = len(speakers) > 1 and speakers.total() > len(speakers)
        return Format("transcript" if converses else "labelled lines", _by_lines(transcript.read))
    return None if title is None else Format("export", _by_lines(whatsapp.read))


def presume(path: PurePath, head: str = "") -> Format:
    """For a file that must be read though it was not recognised, if only to say what it lacks."""
    if path.suffix.lower() == ".txt" and head.strip() and "\ufffd" not in head:
        return Format("labelled lines", _refuse)
    return Format("table", _by_lines(partial(tables.read, suffix=path.suffix)))


def _by_keys(keys: set[str]) -> Format | None:
    if "speaker" in keys:
        return Format("table", _by_lines(tables.read))
    if "guild" in keys:
        return Format("export", discord.read_json)
    if keys & telegram.ACCOUNT_KEYS:
        return Format("export", telegram.read_account)
    if {"messages", "role"} <= keys:
        return Format("table", _by_lines(openai.read))
    return Format("export", telegram.read_chat) if "messages" in keys else None


def _by_lines(read: Reader[list[str]]) -> Reader[IO[bytes]]:
    return lambda stream, prefix, reading: read(text_files.lines(stream), prefix, reading)


def _refuse(_stream: IO[bytes], _prefix: str, _reading: Reading) -> None:
    raise Pa3Error(
        "no speaker found: it is no chat export, no table with a header of `speaker` and `text`, "
        "and no transcript whose lines start with `Name: `"
    )
