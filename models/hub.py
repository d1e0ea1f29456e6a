"""Finding a pretrained model's files."""

from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache

from corpora.errors import Pa3Error, one_line

_FILES = ["config.json", "tokenizer.json", "model.safetensors"]


def fetch(name: str) -> Path:
    """Return the model's folder. A model that is already cached costs no connection."""
    cached = [try_to_load_from_cache(name, file) for file in _FILES if not Path(name).is_absolute()]
    if Path(name).is_absolute():
        folder = Path(name)
    elif all(isinstance(file, str) for file in cached):
        folder = Path(str(cached[0])).parent
    else:
        try:
            folder = Path(snapshot_download(name, allow_patterns=_FILES))
        except Exception as error:
            raise Pa3Error(f"could not download {name}: {one_line(error)}") from None
    if lacking := [file for file in _FILES if not (folder / file).is_file()]:
        raise Pa3Error(f"the pretrained model {name} lacks {', '.join(lacking)}")
    return folder
