"""Finding a pretrained model's files."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import snapshot_download

from corpora.errors import Pa3Error, one_line

_SMALL_FILES = ["*.json", "*.model", "merges.txt", "vocab.txt"]
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # The second only if it lacks the first.


def fetch(name: str) -> Path:
    """Return the model's folder. A model that is already cached costs no connection."""
    folder = Path(name) if Path(name).is_absolute() else _cached(name) or _download(name)
    if lacking := _lacking(folder):
        raise Pa3Error(f"the pretrained model {name} lacks {lacking}")
    return folder


def _cached(name: str) -> Path | None:
    for weights in _WEIGHTS:
        with suppress(OSError, ValueError):
            if not _lacking(folder := _snapshot(name, weights, offline=True)):
                return folder
    return None


def _download(name: str) -> Path:
    try:
        for weights in _WEIGHTS:
            if not _lacking(folder := _snapshot(name, weights, offline=False)):
                break
    except Exception as error:
        raise Pa3Error(f"could not download {name}: {one_line(error)}") from None
    return folder


def _snapshot(name: str, weights: str, offline: bool) -> Path:
    files = {"allow_patterns": [*_SMALL_FILES, weights], "ignore_patterns": ["*/*"]}
    return Path(snapshot_download(name, local_files_only=offline, **files))  # type: ignore[call-overload]


def _lacking(folder: Path) -> str:
    needs = {
        "config.json": ["config.json"],
        "a tokeniser": ["tokenizer.json", "*.model", "vocab.*"],
        "weights": _WEIGHTS,
    }
    return ", ".join(
        need for need, patterns in needs.items() if not any(any(folder.glob(p)) for p in patterns)
    )
