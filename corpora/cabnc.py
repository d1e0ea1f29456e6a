"""CABNC: British conversation of the 1990s (Albert, de Ruiter and de Ruiter 2015)."""

import re
from collections import defaultdict
from pathlib import Path

from corpora import ages, archives
from corpora.download import brought
from corpora.reading import Reading

_WHERE = "data/cabnc_talkbank_chat from https://github.com/saulalbert/CABNC"
_AGE = re.compile(r"^@ID:\t[^|]*\|[^|]*\|([^|]+)\|(\d+)", re.MULTILINE)
_TURN = re.compile(r"^\*([^:\s]+):\t(.*(?:\n\t.*)*)", re.MULTILINE)
_NOT_SPOKEN = re.compile(r"\x15[^\x15]*\x15|[()]|(?<!\S)(?:0|\.)(?!\S)")
_SPLIT_CLITIC = re.compile(r" (?=(?:n't|'(?:s|ll|re|ve|d|m))\b)")


def read(place: Path | None = None) -> Reading:
    """Each turn is labelled with its speaker's age group, if they are in one."""
    files = archives.members(place or brought("cabnc", _WHERE), ".cha")
    chats = {path.stem: stream.read().decode(errors="replace") for path, stream in files}
    reading = Reading()
    for name, chat in sorted(chats.items()):
        groups = {who: ages.group(int(age), ages.SPOKEN) for who, age in _AGE.findall(chat)}
        for speaker, said in _TURN.findall(chat):
            text = _SPLIT_CLITIC.sub("", " ".join(_NOT_SPOKEN.sub("", said).split()))
            reading.add(name, speaker, text, label=groups.get(speaker, ""))
    return reading


def by_age() -> Reading:
    """The conversations in which everybody has an age group, and only a number for a name."""
    whole, reading = read(), Reading()
    unknown = {row.dialogue for row in whole.rows if not row.label}
    numbers: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for row in whole.rows:
        if row.dialogue not in unknown:
            number = numbers[row.dialogue].setdefault(row.speaker, len(numbers[row.dialogue]))
            reading.add(row.dialogue, f"speaker{number}", row.text, label=row.label)
    reading.dropped["someone in neither age group"] = len(whole.rows) - len(reading.rows)
    return reading
