"""Harder splits of MaSaC, whose published ones share episodes and speakers."""

from random import Random

from corpora import masac
from corpora.dialogue import Split
from corpora.reading import Reading

_HELD_OUT_EPISODES = 0.12
_TEST_SPEAKER = "rosesh"
_TRAINING_LEADS = {"maya", "indravardhan", "sahil", "monisha"}


def by_episode() -> Reading:
    reading, episodes = masac.read_with_episodes()
    names = sorted(set(episodes.values()))
    Random(0).shuffle(names)
    held = max(1, round(len(names) * _HELD_OUT_EPISODES))
    chosen: dict[str, Split] = dict.fromkeys(names[:held], "test")
    chosen |= dict.fromkeys(names[held : 2 * held], "validation")
    reading.rows = [
        row._replace(split=chosen.get(episodes[row.dialogue], "train")) for row in reading.rows
    ]
    reading.split_method = "by episode"
    return reading


def by_speaker() -> Reading:
    """Test on one lead and validate on guests, none of whom says a word in training."""
    reading = masac.read()
    validation = {row.speaker for row in reading.rows if row.split == "validation"}
    guests = {name for name in validation - _TRAINING_LEADS if _TEST_SPEAKER not in name}
    published, reading.rows, cuts = reading.rows, [], 0
    for row in published:
        if row.split != "train":
            reading.rows.append(row)
        elif row.speaker in guests or _TEST_SPEAKER in row.speaker:
            reading.dropped["a held-out speaker"] += 1
            cuts += 1  # What follows answers a turn that is gone, so it starts a new dialogue.
        else:
            reading.rows.append(row._replace(dialogue=f"{row.dialogue}.{cuts}"))
    reading.split_method = "by unseen speaker"
    reading.repliers = {"validation": guests, "test": {_TEST_SPEAKER}}
    return reading
