"""MELD: English dialogue from *Friends* (Poria et al. 2019)."""

from corpora import own_files
from corpora.dialogue import Split
from corpora.download import fetch
from corpora.reading import Reading

_SOURCE = (
    "https://raw.githubusercontent.com/declare-lab/MELD/"
    "2d2011b409d3ca2d7e94460cd007d434b1d0a102/data/MELD/{}_sent_emo.csv"
)
_FILES: dict[Split, tuple[str, str]] = {
    "train": ("train", "d2fa2d6529cf03cac2989efec05c9b27d8fd2f4c8fc5974c7ae88aa537fa02db"),
    "validation": ("dev", "2e89c6f8aa182d6f62f8c6331aece905ac7273ca4999660bfb5213e1d0370c1c"),
    "test": ("test", "8d37103938f7067600839fe29d5a114a6cd1bcdafb75bec101e06464c5006888"),
}


def read() -> Reading:
    reading = Reading()
    for split, (part, sha256) in _FILES.items():
        table = own_files.read(fetch("meld", _SOURCE.format(part), sha256))
        reading.dropped += table.dropped
        for row in table.rows:
            # Dialogue numbers start again in each file.
            reading.add(f"{split}-{row.dialogue}", row.speaker, row.text, split, row.label)
    return reading
