"""A corpus at a glance."""

from collections import Counter
from typing import Any

from corpora.dialogue import SPLITS, Corpus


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
    }
