"""Single utterances of younger and older speakers, prepared as by Jansen et al. (2022)."""

from collections import defaultdict
from random import Random

import regex

from corpora import ages, bnc2014, cabnc
from corpora.labelled.passages import Attribute, Labelled, monologue
from corpora.reading import Reading

_WORD = regex.compile(r"[\p{L}']*\p{L}[\p{L}']*")


def from_cabnc() -> Labelled:
    """Whoever they talk to: only 22 of its conversations are between two young people."""
    return _balanced(cabnc.read())


def from_bnc2014() -> Labelled:
    """From conversations between two people of the same age group."""
    reading = bnc2014.read()
    people: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for row in reading.rows:
        if not row.speaker.startswith("UNK"):
            people[row.dialogue][row.speaker] = row.label
    peers = {d for d, their in people.items() if len(their) == 2 and len({*their.values()}) == 1}
    kept = [row for row in reading.rows if row.dialogue in peers]
    reading.dropped["no pair of one age group"] = len(reading.rows) - len(kept)
    return _balanced(Reading(kept, reading.dropped))


def _balanced(reading: Reading) -> Labelled:
    """The larger group is sampled down to the smaller."""
    groups = [
        [
            monologue(row.speaker, text, frozenset([label]))
            for row in reading.rows
            if row.label == label and (text := " ".join(_WORD.findall(row.text)))
        ]
        for label in ages.SPOKEN
    ]
    sizes = [len(group) for group in groups]
    passages = [one for group in groups for one in Random(0).sample(group, min(sizes))]
    reading.dropped["no age group or no word"] = len(reading.rows) - sum(sizes)
    reading.dropped["the commoner label, to balance"] = sum(sizes) - len(passages)
    return Labelled(Attribute(tuple(ages.SPOKEN), True), passages, dropped=+reading.dropped)
