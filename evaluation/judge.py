"""Every figure that a list of replies gets, under either protocol."""

from collections.abc import Sequence
from statistics import fmean

from corpora.dialogue import Corpus, Example, Split
from corpora.errors import Pa3Error
from evaluation.code_mixing import CodeMixing
from evaluation.floors import floors, named_floor
from evaluation.memorising import Memorised
from evaluation.metrics import METRICS, Overlap, check_names
from evaluation.style import describe
from evaluation.voice import Voice
from models.next_speaker import WINDOW

Scores = dict[str, float]


class Judge:
    def __init__(self, corpus: Corpus, split: Split, metrics: Sequence[str]) -> None:
        check_names(metrics, [*METRICS, "voice", "cmi"])
        self.corpus, self.split = corpus, split
        self.examples = corpus.examples(split, WINDOW)
        if not self.examples:
            raise Pa3Error(f"the {split} split of {corpus.name} has no reply to score")
        self.speakers = [example.speaker for example in self.examples]
        self.references = [example.reply for example in self.examples]
        self.overlap = Overlap([name for name in metrics if name in METRICS])
        self.mixing = CodeMixing() if "cmi" in metrics else None
        self.voice = Voice(corpus) if "voice" in metrics else None
        self._real: dict[int, Scores] = {}
        self.memorised = Memorised(corpus)
        others = {"voice": self.voice, "cmi": self.mixing, "memorised": self.memorised}
        self.settings = self.overlap.settings | {k: v.settings for k, v in others.items() if v}

    def text(self, replies: Sequence[str], contexts: Sequence[Example]) -> Scores:
        """The speaker was given, so only the words count. `contexts` are what the model saw."""
        return self.overlap(replies, self.references) | self.style(replies, contexts)

    def named(self, speakers: Sequence[str], replies: Sequence[str]) -> Scores:
        """The speaker was predicted, and is scored as part of the line."""
        right = fmean(one == other for one, other in zip(speakers, self.speakers, strict=True))
        scores = self.overlap(
            named_lines(speakers, replies), named_lines(self.speakers, self.references)
        )
        return scores | {"speaker_accuracy": 100 * right}

    def style(self, replies: Sequence[str], contexts: Sequence[Example]) -> Scores:
        scores = describe(replies, contexts)
        scores["memorised"] = self.memorised(replies)
        if self.mixing:
            scores["cmi"] = self.mixing(replies)
        if self.voice:
            scores["voice_accuracy"] = self.voice(replies, self.speakers)
        return scores

    def real_style(self, turns: int) -> Scores:
        """Of the real replies, after contexts of so many turns."""
        if turns not in self._real:
            self._real[turns] = self.style(self.references, self.corpus.examples(self.split, turns))
        return self._real[turns]

    def text_floors(self, contexts: Sequence[Example]) -> dict[str, Scores]:
        found = floors(self.corpus, self.examples)
        return {name: self.text(replies, contexts) for name, replies in found.items()}

    def named_floors(self) -> dict[str, Scores]:
        speakers = named_floor(self.corpus, self.examples)
        return {"name_alone": self.named(speakers, [""] * len(speakers))}


def named_lines(speakers: Sequence[str], texts: Sequence[str]) -> list[str]:
    return [f"{speaker}: {text}" for speaker, text in zip(speakers, texts, strict=True)]
