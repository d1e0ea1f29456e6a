"""The files of one kind in a folder, whether they lie loose or in zip and tar archives."""

import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import IO

from corpora.errors import Pa3Error
from corpora.text_files import MAX_FILE_BYTES

MAX_ARCHIVE_BYTES = 4 * 2**30
_TARS = (".tar", ".tar.gz", ".tgz")
# Chats shrink about five times in a zip, and their JSON about thirty.
_MAX_EXPANSION = 100
_HARMLESS_BYTES = 128 * 2**20


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".zip", *_TARS))


def members(place: Path, *suffixes: str) -> Iterator[tuple[PurePath, IO[bytes]]]:
    """Each is open until the next is asked for. Nothing else is unpacked, and nothing to disk."""

    def wanted(name: str) -> bool:
        return name.lower().endswith(suffixes) and not PurePath(name).name.startswith(".")

    for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
        try:
            if path.suffix.lower() == ".zip":
                with zipfile.ZipFile(path) as zipped:
                    entries = [entry for entry in zipped.infolist() if wanted(entry.filename)]
                    _check_sizes(path, [entry.file_size for entry in entries])
                    for entry in entries:
                        with zipped.open(entry) as stream:
                            yield PurePath(entry.filename), stream
            elif path.name.lower().endswith(_TARS):
                with tarfile.open(path) as tar:
                    for item in tar:
                        _check_sizes(path, [item.size], before=item.offset)
                        if item.isfile() and wanted(item.name) and (file := tar.extractfile(item)):
                            yield PurePath(item.name), file
            elif wanted(path.name) and path.is_file():
                _check_sizes(path, [path.stat().st_size])
                with path.open("rb") as stream:
                    yield path, stream
        except zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError:
            raise Pa3Error(f"{path} is damaged or encrypted; fetch it again") from None


def _check_sizes(path: Path, sizes: list[int], before: int = 0) -> None:
    total = before + sum(sizes)
    if max(sizes, default=0) > MAX_FILE_BYTES or total > MAX_ARCHIVE_BYTES:
        raise Pa3Error(f"{path} holds more than the limit of 1 GiB a file and 4 GiB in all")
    if total > max(_HARMLESS_BYTES, _MAX_EXPANSION * path.stat().st_size):
        raise Pa3Error(f"{path} expands beyond the limit of {_MAX_EXPANSION} times its size")
