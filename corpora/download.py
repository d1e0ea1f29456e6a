"""The files of a named corpus: the user's copy, or a verified download."""

import hashlib
import os
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from corpora.errors import Pa3Error
from corpora.home import home

_TIMEOUT_SECONDS = 10


def fetch(corpus: str, url: str, sha256: str) -> Path:
    name = url.rpartition("/")[2]
    if (folder := _own_folder(corpus)) and (folder / name).is_file():
        return folder / name
    cached = home() / "data" / corpus / name
    if cached.is_file() and _matches(cached.read_bytes(), sha256):
        return cached
    advice = f"put the file in $PA3_DATA/{corpus}/ to work without a download"
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise Pa3Error(f"could not download {url} ({error}); {advice}") from None
    if not _matches(content, sha256):
        raise Pa3Error(f"the download of {url} has the wrong checksum; {advice}")
    cached.parent.mkdir(parents=True, exist_ok=True)
    cached.write_bytes(content)
    return cached


def brought(corpus: str, where_from: str) -> Path:
    """The folder of a corpus that pa3 does not download."""
    if (folder := _own_folder(corpus)) and folder.is_dir():
        return folder
    raise Pa3Error(f"pa3 does not download {corpus}; put {where_from} in $PA3_DATA/{corpus}/")


def _own_folder(corpus: str) -> Path | None:
    root = os.environ.get("PA3_DATA")
    return Path(root).expanduser() / corpus if root else None


def _matches(content: bytes, sha256: str) -> bool:
    return hashlib.sha256(content).hexdigest() == sha256
