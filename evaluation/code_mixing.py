"""The code-mixing index (Das and Gambäck 2014), from a Hindi-or-English tagger of single words."""

from collections.abc import Sequence
from statistics import fmean

import regex
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from corpora import hinglid
from corpora.words import words

_DEVANAGARI = regex.compile(r"\p{Devanagari}")
_LATIN = regex.compile(r"\p{Latin}")


class CodeMixing:
    def __init__(self) -> None:
        counts = hinglid.read("validation")
        self.tagger = make_pipeline(
            TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5)), LinearSVC(dual=False)
        )
        spellings, hindi = zip(*counts, strict=True)
        self.tagger.fit(spellings, hindi, linearsvc__sample_weight=list(counts.values()))
        held_out = hinglid.read("test")
        spellings, hindi = zip(*held_out, strict=True)
        self.accuracy = 100 * self.tagger.score(spellings, hindi, list(held_out.values()))
        self.settings = (
            "mean share of a reply's words in its rarer language; linear SVM on character "
            "1-5-grams, trained on HingLID's validation file, "
            f"{self.accuracy:.1f}% right on its test file"
        )

    def __call__(self, replies: Sequence[str]) -> float:
        """From 0, for one language, to 50. Numbers and other scripts belong to neither."""
        split = [words(reply) for reply in replies]
        found = {word for reply in split for word in reply}
        latin = [word for word in found if _LATIN.search(word)]
        hindi = dict(zip(latin, self.tagger.predict(latin), strict=True)) if latin else {}
        hindi |= dict.fromkeys(filter(_DEVANAGARI.search, found), True)
        return fmean(_index([bool(hindi[w]) for w in reply if w in hindi]) for reply in split)


def _index(hindi: list[bool]) -> float:
    return 100 * min(sum(hindi), len(hindi) - sum(hindi)) / max(1, len(hindi))
