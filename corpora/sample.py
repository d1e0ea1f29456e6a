"""The embedded sample: five flatmates' chats, assembled from model-written Hinglish lines.

The same lines recur in every split, so a score here shows that training works and no more.
"""

from itertools import groupby
from pathlib import Path
from random import Random

import yaml

from corpora.columns import BIG_FIVE
from corpora.dialogue import Turn
from corpora.labelled.passages import Attribute, Labelled, Passage
from corpora.reading import Reading

_DIALOGUES = 500
_REPLIES = 5
_HABIT_CHANCE = 0.4


def read() -> Reading:
    script = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    voices = script["voices"]
    reading = Reading(traits={name: voice["trait"] for name, voice in voices.items()})
    random = Random(0)
    for index in range(_DIALOGUES):
        topic = random.choice(script["topics"])
        speaker = random.choice(list(voices))
        reading.add(str(index), speaker, random.choice(topic["openers"]))
        for _ in range(_REPLIES):
            speaker = random.choice([name for name in voices if name != speaker])
            line = random.choice(topic[speaker])
            if random.random() < _HABIT_CHANCE:
                line = random.choice(voices[speaker]["habits"]).format(line)
            reading.add(str(index), speaker, line)
    return reading


def labelled() -> Labelled:
    """Each dialogue, with the trait of whoever speaks last in it."""
    reading, passages = read(), []
    for name, rows in groupby(reading.rows, key=lambda row: row.dialogue):
        turns = tuple(Turn(row.speaker, row.text) for row in rows)
        speaker = turns[-1].speaker
        passages.append(Passage(turns, speaker, frozenset([reading.traits[speaker]]), name))
    return Labelled(Attribute(tuple(BIG_FIVE), exclusive=False), passages, grouped_by="scene")
