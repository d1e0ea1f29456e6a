"""The Blog Authorship Corpus (Schler, Koppel, Argamon and Pennebaker 2006), in any of its forms."""

import csv
import hashlib
import html
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from corpora import ages, archives
from corpora.download import brought
from corpora.errors import Pa3Error
from corpora.labelled.passages import Attribute, Labelled, monologue

_WHERE = "blogs.zip from https://u.cs.biu.ac.il/~koppel/BlogCorpus.htm, or Kaggle's blogtext.csv,"
_FILE_NAME = re.compile(r"\d+\.(female|male)\.(\d+)\..*")
_NAME_COLUMNS = ("id", "gender", "age", "topic", "sign")
# The files are not well-formed XML, and some copies have lost their tags.
_TAGGED_POST = re.compile(r"<post>(.*?)(?:</post>|\Z)", re.DOTALL)
_DATE_LINE = re.compile(r"^(?:\d{1,2},[^,\n]*,\d{4}|,,)[ \r]*$", re.MULTILINE)
_SAMPLE_AUTHORS = 300
_SAMPLE_CHARACTERS = 20_000


class _Blog(NamedTuple):
    file_name: str
    gender: str
    age_group: str
    posts: list[str]


def read(place: Path | None = None) -> Labelled:
    return _labelled(list(_blogs(place)))


def sample() -> Labelled:
    """Of each age group and gender, the 300 short blogs whose file names have the lowest hash."""
    short = (blog for blog in _blogs() if sum(map(len, blog.posts)) <= _SAMPLE_CHARACTERS)
    cells = defaultdict(list)
    for blog in sorted(short, key=lambda blog: hashlib.sha256(blog.file_name.encode()).digest()):
        cells[blog.age_group, blog.gender].append(blog)
    return _labelled([blog for cell in cells.values() for blog in cell[:_SAMPLE_AUTHORS]])


def _labelled(blogs: list[_Blog]) -> Labelled:
    passages, dropped = [], Counter[str]()
    for name, _, age_group, posts in sorted(blogs):
        texts = [" ".join(html.unescape(post).replace("urlLink", " ").split()) for post in posts]
        kept = dict.fromkeys(filter(None, texts if age_group else ()))
        passages += [monologue(name.split(".")[0], text, frozenset([age_group])) for text in kept]
        dropped["no text, or a repeat" if age_group else "no age group"] += len(posts) - len(kept)
    return Labelled(Attribute(tuple(ages.WRITTEN), exclusive=True), passages, dropped=+dropped)


def _blogs(place: Path | None = None) -> Iterator[_Blog]:
    """An author who is there in several forms counts once."""
    seen = set()
    for path, stream in archives.members(place or brought("blogs", _WHERE), ".xml", ".csv"):
        found = _table(path, stream) if path.suffix.lower() == ".csv" else _file(path, stream)
        for name, posts in found.items():
            if (author := name.split(".")[0]) not in seen and (match := _FILE_NAME.fullmatch(name)):
                seen.add(author)
                yield _Blog(name, match[1], ages.group(int(match[2]), ages.WRITTEN), posts)


def _file(path: PurePath, stream: IO[bytes]) -> dict[str, list[str]]:
    text = stream.read().decode(errors="replace")
    return {path.name: _TAGGED_POST.findall(text) or _DATE_LINE.split(text)[1:]}


def _table(path: PurePath, stream: IO[bytes]) -> dict[str, list[str]]:
    posts = defaultdict(list)
    try:
        for row in csv.DictReader(io.TextIOWrapper(stream, "utf-8-sig", "replace", newline="")):
            name = ".".join([*(row[column] for column in _NAME_COLUMNS), "xml"])
            posts[name].append(row["text"].replace("\0", ""))
    except KeyError, TypeError, AttributeError, csv.Error:
        raise Pa3Error(f"{path} is not laid out as blogtext.csv is") from None
    return posts
