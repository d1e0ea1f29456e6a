"""Opening a labelled corpus by name, file or folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from corpora import sample
from corpora.errors import Pa3Error, suggest
from corpora.labelled import blogs, essays, friends_persona, spoken, table
from corpora.labelled.passages import Labelled

MAX_LABELS = 64
CORPORA: dict[str, Callable[[], Labelled]] = {
    "blogs": blogs.read,
    "blogs-sample": blogs.sample,
    "bnc2014": spoken.from_bnc2014,
    "cabnc": spoken.from_cabnc,
    "essays": essays.read,
    "friendspersona": friends_persona.read,
    "sample": sample.labelled,
}


def read(place: str) -> Labelled:
    """`place` is a name as listed, or an absolute path."""
    if place in CORPORA:
        corpus = CORPORA[place]()
    elif Path(place).is_absolute() and Path(place).exists():
        corpus = table.read(Path(place))
    else:
        advice = suggest(Path(place).name, CORPORA)
        raise Pa3Error(f"{place} is no file, folder or labelled corpus; {advice}")
    if not corpus.passages:
        raise Pa3Error(f"{place} holds no labelled text")
    return replace(corpus, name=Path(place).stem, public=place in CORPORA)


def load(place: str, by_author: bool = False) -> Labelled:
    corpus = read(place)
    if (count := len(corpus.attribute.labels)) > MAX_LABELS:
        raise Pa3Error(f"{corpus.name} has {count} labels, and the limit is {MAX_LABELS}")
    if by_author and not corpus.authors():
        raise Pa3Error(f"the labels of {corpus.name} do not belong to authors; set unit=text")
    return corpus.by_author() if by_author else corpus
