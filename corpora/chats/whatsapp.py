"""WhatsApp's text export, from Android or iOS in any locale."""

import re
from collections.abc import Iterator, Sequence

from corpora.chats import whatsapp_markers
from corpora.chats.stamps import Shape, Stamp, seconds
from corpora.reading import DIRECTION_MARKS, WHOLE, Reading

_TITLE_LINES = 20
_QUOTES = '"“”„«»「」'
_AFTER_SENDER = re.compile(r":(?:\s|$)")
_UNSAVED = re.compile(r"^~\s")
_NO_MARKS = str.maketrans("", "", DIRECTION_MARKS)


def start(lines: Sequence[str]) -> int | None:
    """The number of lines above the first header, if there is one near the top."""
    return next((row for row, line in enumerate(lines[:_TITLE_LINES]) if Shape.of(line)), None)


def read(lines: Sequence[str], prefix: str, reading: Reading) -> None:
    shape = next(filter(None, map(Shape.of, lines)))
    typed = whatsapp_markers.on_ios if shape.is_ios else whatsapp_markers.on_android
    stamps = (match.group("date", "clock") for match in map(shape.match, lines) if match)
    times = seconds(list(map(Stamp._make, stamps)))
    names: dict[str, str] = {}
    for time, (marked, first, rest) in zip(times, _messages(lines, shape), strict=True):
        sender, *said = _AFTER_SENDER.split(first, maxsplit=1)
        if not said or (not shape.is_ios and _is_inside_quotes(sender, said[0])):
            reading.dropped["notice"] += 1
        elif (text := typed("\n".join(said + rest), marked)) is None:
            reading.dropped["media or marker"] += 1
        else:
            if sender not in names:
                names[sender] = _UNSAVED.sub("", sender.translate(_NO_MARKS))
            reading.add(prefix + WHOLE, names[sender], text, time=time)


def _messages(lines: Sequence[str], shape: Shape) -> Iterator[tuple[bool, str, list[str]]]:
    """For each header: whether a mark precedes it, the rest of its line, and the lines below."""
    message: tuple[bool, str, list[str]] | None = None
    for line in lines:
        if header := shape.match(line):
            if message:
                yield message
            message = line[0] in DIRECTION_MARKS, line[header.end() :], []
        elif message:
            message[2].append(line)
    if message:
        yield message


def _is_inside_quotes(before: str, after: str) -> bool:
    """A notice has no sender, but the group title that it quotes may hold a colon."""
    return _count_quotes(before) % 2 == 1 and _count_quotes(after) > 0


def _count_quotes(text: str) -> int:
    return sum(map(text.count, _QUOTES))
