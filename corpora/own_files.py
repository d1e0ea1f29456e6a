"""A user's own file, zip or folder, whatever its formats."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from corpora import archives, tables, text_files
from corpora.chats import formats
from corpora.chats.formats import Format
from corpora.errors import Pa3Error
from corpora.reading import Reading

_SUFFIXES = (*tables.SUFFIXES, ".txt", ".json")


class _File(NamedTuple):
    name: Path
    stream: IO[bytes]
    is_nested: bool
    """In a folder or archive inside the folder that was named."""
    home: Path
    """The folder or archive that holds it."""


def read(place: Path) -> Reading:
    if place.is_file() and not archives.is_archive(place):
        return _read_one(place)
    found = [(file, formats.recognise(text_files.head(file.stream))) for file in _files(place)]
    with_export = {file.home for file, form in found if form and form.kind == "export"}
    chosen = [_choose(file, form, file.home in with_export) for file, form in found]
    if not any(chosen):
        raise Pa3Error(f"{place} holds no chat export, transcript or table that names a speaker")
    reading = Reading()
    for file, form in zip(_files(place), chosen, strict=True):
        if form:
            with text_files.blaming(place / file.name):
                form.read(file.stream, f"{file.name.as_posix()}/", reading)
        else:
            reading.dropped["a file that is no chat"] += 1
    return reading


def _read_one(path: Path) -> Reading:
    reading = Reading()
    with text_files.opened(path) as stream:
        form = formats.recognise(head := text_files.head(stream)) or formats.presume(path, head)
        stream.seek(0)
        form.read(stream, "", reading)
    return reading


def _choose(file: _File, form: Format | None, beside_export: bool) -> Format | None:
    """An app's export brings its attachments along, and those are no part of the chat."""
    if form and form.kind == "export":
        return form
    if file.is_nested or (beside_export and file.home.is_file()):
        return None
    if form and form.kind != "labelled lines":
        return form
    is_meant_as_table = file.name.suffix.lower() in tables.SUFFIXES and not beside_export
    return formats.presume(file.name) if is_meant_as_table else None


def _files(place: Path) -> Iterator[_File]:
    for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
        inner = path.relative_to(place)
        if path.is_file() and not any(part.startswith(".") for part in inner.parts):
            for name, stream in archives.members(path, *_SUFFIXES):
                if name == path:
                    yield _File(inner, stream, path.parent != place, path.parent)
                else:
                    yield _File(inner / name, stream, path != place, path)
