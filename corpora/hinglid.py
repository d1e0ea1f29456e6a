"""L3Cube-HingLID: tweets with each word tagged Hindi or English (Nayak and Joshi 2022)."""

from collections import Counter
from typing import Literal

from corpora.download import fetch
from corpora.errors import Pa3Error
from corpora.text_files import read_lines

_SOURCE = (
    "https://raw.githubusercontent.com/l3cube-pune/code-mixed-nlp/"
    "085a188b858ffc424cd0489e597fd105191597b9/L3Cube-HingLID/{}.txt"
)
_SHA256 = {
    "validation": "f9e9e96d1961eac04ce21165dab345a19fcfb4d28f8cc639804a40494010188c",
    "test": "6007c2999e97e946ebf3b2ca49ddff16fda0a29e7b6c9ca28d0d006329f70303",
}


def read(part: Literal["validation", "test"]) -> Counter[tuple[str, bool]]:
    """How often each word occurs as Hindi (true) and as English (false)."""
    path = fetch("hinglid", _SOURCE.format(part), _SHA256[part])
    pairs = [line.rpartition("\t") for line in read_lines(path) if line.strip()]
    if {tag for _, _, tag in pairs} != {"HI", "EN"}:
        raise Pa3Error(f"{path} is not a HingLID file of `word<tab>HI` and `word<tab>EN` lines")
    return Counter((word.lower(), tag == "HI") for word, _, tag in pairs)
