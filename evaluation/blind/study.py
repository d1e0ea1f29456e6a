"""A study's folder: its questions with their key, and every answer as it was given."""

import re
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError

from corpora.dialogue import Turn
from corpora.errors import Pa3Error, one_line, suggest
from corpora.home import home

FORMAT = 1
REAL = "real lines"
WHO = "who"
SCALES = {
    "fluency": "Does it read naturally?",
    "coherence": "Do its parts make sense together?",
    "relevance": "Does it fit what was said before?",
    "personality": "Does it suit this speaker's personality?",
}
POINTS = range(1, 6)

_STUDY_FILE = "study.json"
_TABLE = """
CREATE TABLE IF NOT EXISTS answers (
    rater TEXT, item INTEGER, question TEXT, value INTEGER, time TEXT DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (rater, item, question)
)"""


class Item(BaseModel):
    prompt: int
    """Items that answer the same prompt share this."""
    context: list[Turn]
    speaker: str
    reply: str
    system: str


class Design(BaseModel):
    format: int = FORMAT
    kind: Literal["who", "rate"]
    secret: str = Field(default_factory=partial(secrets.token_hex, 8))
    """Part of the page's address, so that only those who are invited can read the chat."""
    shuffle: str = Field(default_factory=secrets.token_hex)
    choices: list[str]
    items: list[Item]

    @property
    def questions(self) -> dict[str, range]:
        """Each with the values of its answers."""
        if self.kind == "who":
            return {WHO: range(len(self.choices))}
        return dict.fromkeys(SCALES, POINTS)

    def order(self, rater: str) -> list[int]:
        """Each rater meets the items in an order of their own, which they cannot work out."""
        return Random(f"{self.shuffle}/{rater}").sample(range(len(self.items)), len(self.items))


class Answer(NamedTuple):
    rater: str
    item: int
    question: str
    value: int


class Study(NamedTuple):
    folder: Path
    design: Design

    @classmethod
    def create(cls, name: str, design: Design) -> Self:
        (folder := vacant_folder(name)).mkdir(mode=0o700, parents=True)
        (folder / _STUDY_FILE).write_text(design.model_dump_json(indent=1), encoding="utf-8")
        return cls(folder, design)

    @classmethod
    def open(cls, name: str) -> Self:
        """By its name, or its folder."""
        places = (home() / "studies" / name, Path(name).expanduser().resolve())
        if not (folder := next((p for p in places if (p / _STUDY_FILE).is_file()), None)):
            known = sorted(file.parent.name for file in home().glob(f"studies/*/{_STUDY_FILE}"))
            advice = suggest(name, known) if known else "run `pa3 study create` first"
            raise Pa3Error(f"no study is named {name!r}; {advice}")
        try:
            design = Design.model_validate_json((folder / _STUDY_FILE).read_bytes())
        except ValidationError:
            raise Pa3Error(f"{folder / _STUDY_FILE} is damaged, or needs a newer pa3") from None
        if design.format > FORMAT:
            raise Pa3Error(f"{folder} has format {design.format}; upgrade pa3 to open it")
        return cls(folder, design)

    def record(self, answers: Sequence[Answer]) -> None:
        """They are on disk when this returns. A rater's first answer to a question stands."""
        with self._database() as database:
            database.executemany(
                "INSERT OR IGNORE INTO answers (rater, item, question, value) VALUES (?, ?, ?, ?)",
                answers,
            )

    def answered(self, rater: str) -> set[int]:
        with self._database() as database:
            rows = database.execute("SELECT item FROM answers WHERE rater = ?", [rater])
            return {item for (item,) in rows}

    def answers(self) -> list[Answer]:
        with self._database() as database:
            rows = database.execute("SELECT rater, item, question, value FROM answers")
            return list(map(Answer._make, rows))

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        path = self.folder / "answers.sqlite"
        try:
            with closing(sqlite3.connect(path, timeout=30)) as database, database:
                database.execute(_TABLE)
                yield database
        except sqlite3.Error as error:
            raise Pa3Error(f"cannot use {path}: {one_line(error)}") from None


def vacant_folder(name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise Pa3Error(f"{name!r} is no name for a study; use letters, digits, dots and hyphens")
    if (folder := home() / "studies" / name).exists():
        raise Pa3Error(f"a study is already named {name!r}; choose another name")
    return folder
