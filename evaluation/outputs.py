"""What one model does on held-out replies, before anything is scored."""

import math
from collections import Counter
from functools import cached_property
from random import Random

from corpora.dialogue import Corpus, Split
from models import inference
from models.model import Model, Tokenised
from models.next_speaker import WINDOW
from models.recipe import Decoding


class Outputs:
    """Each part is computed when it is first needed."""

    def __init__(
        self, model: Model, corpus: Corpus, split: Split, seed: int, decoding: Decoding
    ) -> None:
        self.model, self.seed, self.recipe = model, seed, model.card.recipe
        self.decoding = decoding
        self.examples = corpus.examples(split, self.recipe.context.turns)
        self._histories = [example.context for example in corpus.examples(split, WINDOW)]
        self.items = inference.labelled(model, model.tokenise(self.examples))
        self.sizes = [item.reply_bytes for item in self.items]

    @cached_property
    def traits(self) -> list[str]:
        labels = self.model.card.traits.labels
        return [labels[item.label] for item in self.items if item.label is not None]

    @property
    def trait_usage(self) -> dict[str, float]:
        counts = Counter(self.traits)
        return {label: counts[label] / len(self.traits) for label in self.model.card.traits.labels}

    @cached_property
    def swapped(self) -> list[Tokenised]:
        """Each item with another label, drawn as often as it is in use. Empty if there is none."""
        random, counts = Random(0), Counter(item.label for item in self.items)
        if len(counts) < 2:
            return []

        def swap(item: Tokenised) -> Tokenised:
            weights = [count * (label != item.label) for label, count in counts.items()]
            return item._replace(label=random.choices(list(counts), weights)[0])

        return list(map(swap, self.items))

    @cached_property
    def replies(self) -> list[str]:
        return self.write(self.items)

    @cached_property
    def named(self) -> tuple[list[str], list[str]]:
        """Who the model thinks speaks next, and what it has them say."""
        speakers = [self.model.card.next_speaker(history) for history in self._histories]
        misjudged = {
            row: example._replace(speaker=speaker)
            for row, (example, speaker) in enumerate(zip(self.examples, speakers, strict=True))
            if speaker != example.speaker
        }
        anew = iter(self.write(self.model.tokenise(list(misjudged.values()))))
        return speakers, [next(anew) if r in misjudged else t for r, t in enumerate(self.replies)]

    def write(self, items: list[Tokenised]) -> list[str]:
        return inference.replies(self.model, items, self.decoding, self.seed)

    def bits(self, items: list[Tokenised]) -> list[float]:
        return [nats / math.log(2) for nats in inference.costs(self.model, items)]
