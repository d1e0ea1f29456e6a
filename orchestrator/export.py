"""Copying a bundle or a report to where the user asked."""

import os
import shutil
from pathlib import Path

from corpora.errors import Pa3Error


def check_destination(folder: Path) -> Path:
    """Refuse before training, and overwrite nothing."""
    folder = folder.expanduser().resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Pa3Error(f"{folder} already exists; give --out a new or empty folder")
    parent = next(place for place in (folder, *folder.parents) if place.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise Pa3Error(f"cannot write to {parent}; give --out another folder")
    return folder


def copy(source: Path, folder: Path) -> Path:
    return Path(shutil.copytree(source, check_destination(folder), dirs_exist_ok=True))
