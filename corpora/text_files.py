"""Reading a user's text file."""

from pathlib import Path

import webencodings

from corpora.errors import Pa3Error

MAX_FILE_BYTES = 512 * 2**20


def read_text(path: Path) -> str:
    """Read UTF-8, or UTF-16 with a byte order mark. Every line ends in a line feed."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Pa3Error(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        raise Pa3Error(
            f"{path} is not UTF-8 text (byte {error.start}); save it with the UTF-8 encoding"
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    """Split at line feeds alone: other Unicode line breaks occur inside messages."""
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []
