"""Students' essays with their own Big Five ratings (Pennebaker and King 1999)."""

import csv
import io

from corpora.columns import BIG_FIVE
from corpora.download import fetch
from corpora.errors import Pa3Error
from corpora.labelled.passages import Attribute, Labelled, monologue

_SOURCE = (
    "https://raw.githubusercontent.com/SenticNet/personality-detection/"
    "67c97e7d9353d036304305709cdca8eef8dcc6ad/{}.csv"
)
_SHA256 = {
    "essays": "3e0ec809f1ca98c6ecdd15b688af4006a28931e226537619fc414238c3f7bc7f",
    "mairesse": "3daa4f789e37b1d1214f09351c1e6951f3095558e88375347939296918a61cc7",
}
TRAIT_COLUMNS = dict(zip(BIG_FIVE, ("cOPN", "cCON", "cEXT", "cAGR", "cNEU"), strict=True))


def read() -> Labelled:
    """Each essay comes with the 84 features of Mairesse et al. (2007)."""
    passages = []
    try:
        table = {row[0]: tuple(map(float, row[1:])) for row in csv.reader(_open("mairesse")) if row}
        for row in csv.DictReader(_open("essays")):
            traits = frozenset(t for t, column in TRAIT_COLUMNS.items() if row[column] == "y")
            essay = monologue(row["#AUTHID"], row["TEXT"].strip(), traits)
            passages.append(essay._replace(measures=table[essay.speaker]))
    except KeyError, ValueError, AttributeError, csv.Error:
        raise Pa3Error("essays.csv or mairesse.csv is not as published; fetch it again") from None
    return Labelled(Attribute(tuple(BIG_FIVE), exclusive=False), passages)


def _open(name: str) -> io.StringIO:
    path = fetch("essays", _SOURCE.format(name), _SHA256[name])
    return io.StringIO(path.read_text(encoding="cp1252"))
