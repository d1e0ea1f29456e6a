"""Where pa3 keeps its state."""

import os
from pathlib import Path

from platformdirs import user_data_path

from corpora.errors import Pa3Error


def home() -> Path:
    """Return `PA3_HOME`, by default the user's data directory."""
    folder = Path(os.environ.get("PA3_HOME") or user_data_path("pa3")).expanduser()
    if not folder.is_absolute():
        # A submitted job's working folder is a copy that Ray deletes.
        raise Pa3Error(f"PA3_HOME must be an absolute path, not {str(folder)!r}")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
