"""MaSaC: Hinglish dialogue from *Sarabhai vs Sarabhai* (Bedi et al. 2021, SemEval-2024 Task 10)."""

import json
import re

from corpora.dialogue import Split
from corpora.download import fetch
from corpora.errors import Pa3Error
from corpora.reading import Reading
from corpora.text_files import read_text

_SOURCE = (
    "https://raw.githubusercontent.com/szumadame/SemEval2024-EDiREF/"
    "f175ff86ae415355ebea21711c71f50093aef584/data/erc/MaSaC_{}_erc.json"
)
_FILES: dict[Split, tuple[str, str]] = {
    "train": ("train", "706389108fb623d38be766ffa8f2bec9717c4c0e2e7d25424a2a7b1b43ff830d"),
    "validation": ("val", "0a72eb6f85ca8444d59ceb6f9c4bcde7e9048a75baeda43ae10c37d8d84d8d3a"),
    "test": ("test", "4b91e6e74f8d1221654d0b04864451d75b89b79c2c4b554d611a9627a897d340"),
}
_SPELLINGS = {
    "indravardhan": ("indu", "indravadan", "indravadhan", "indravandhan", "indravardan"),
    "rosesh": ("roshesh", "rosheh", "roshes"),
    "monisha": ("monish",),
    "sahil": ("sahi",),
    "": ("nan",),  # One training line has NaN for a speaker.
}
_ALIASES = {alias: name for name, aliases in _SPELLINGS.items() for alias in aliases}


def read() -> Reading:
    return read_with_episodes()[0]


def read_with_episodes() -> tuple[Reading, dict[str, str]]:
    """Also give each dialogue's episode."""
    reading, episodes = Reading(), {}
    for split, (part, sha256) in _FILES.items():
        path = fetch("masac", _SOURCE.format(part), sha256)
        try:
            for index, scene in enumerate(json.loads(read_text(path))):
                dialogue, texts = f"{split}-{index}", scene["utterances"]
                episodes[dialogue] = re.split(r"[(.]", str(scene.get("episode")))[0]
                emotions = scene.get("emotions") or [""] * len(texts)  # Test has none.
                for speaker, text, emotion in zip(scene["speakers"], texts, emotions, strict=True):
                    name = str(speaker).strip().lower()
                    reading.add(dialogue, _ALIASES.get(name, name), text, split, emotion)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Pa3Error(f"{path} is not a MaSaC JSON file ({error})") from None
    return reading, episodes
