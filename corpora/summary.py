"""A corpus at a glance."""

from collections import Counter
from typing import Any

from corpora.dialogue import SPLITS, Corpus
from corpora.labelled.passages import Labelled


def summarise(corpus: Corpus) -> dict[str, Any]:
    speakers = Counter(turn.speaker for split in SPLITS for turn in corpus.turns(split))
    return {
        "name": corpus.name,
        "fingerprint": corpus.fingerprint(),
        "split_method": corpus.split_method,
        "splits": {
            split: {
                "dialogues": len(dialogues),
                "turns": sum(len(dialogue.turns) for dialogue in dialogues),
                "replies": len(corpus.examples(split, 1)),
                "words": sum(len(turn.text.split()) for turn in corpus.turns(split)),
            }
            for split, dialogues in corpus.splits.items()
        },
        "speakers": dict(speakers.most_common()),
        "dropped": dict(corpus.dropped),
        "masked": dict(corpus.masked),
    }


def of_labelled(corpus: Labelled) -> dict[str, Any]:
    counts = Counter(label for passage in corpus.passages for label in passage.labels)
    return {
        "name": corpus.name,
        "fingerprint": corpus.fingerprint(),
        "texts": len(corpus.passages),
        "words": sum(passage.words for passage in corpus.passages),
        "grouped_by": corpus.grouped_by,
        "groups": len({passage.group for passage in corpus.passages}),
        "exclusive": corpus.attribute.exclusive,
        "labels": {label: counts[label] for label in corpus.attribute.labels},
        "dropped": dict(corpus.dropped),
    }
