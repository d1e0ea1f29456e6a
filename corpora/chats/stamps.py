"""The date and time that open each WhatsApp message, as any locale writes them."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Self

from corpora.reading import DIRECTION_MARKS

_MARKS = f"[{DIRECTION_MARKS}]*"
_SPACE = r"[^\S\n]"
_WORDS = r"[^\d\[\]:]{0,24}?"
_DATE = rf"\d{{1,4}}{_MARKS}(?P<sep>[./-]){_SPACE}?\d\d?{_MARKS}(?P=sep){_SPACE}?\d{{1,4}}(?!\d)"
_TIME = rf"\d\d?(?:[:.]|{_SPACE}h{_SPACE})\d\d(?:(?:[:.]|{_SPACE}min{_SPACE})\d\d)?"
_CLOCK = rf"{_WORDS}{_TIME}{_WORDS}"
_LAYOUTS = [
    f"{opening}{stamp}{closing}"
    for opening, closing in ((r"\[", rf"\]{_SPACE}"), ("", f"{_SPACE}[-\N{EN DASH}]{_SPACE}"))
    for stamp in ("(?P<date>{date})(?P<clock>{clock})", "(?P<clock>{clock})(?P<date>{date})")
]
_NUMBER = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d]")

_AFTERNOON = re.compile(
    r"\b(?:p\.?\s?m|ptg|ös|ch|μ\.?\s?μ|ip|e\.?m|du|odp|nachm\w*|abends|mittags|tarde|noite|noche"
    r"|afternoon|evening|night|noon|meio|mediodía|م|ب\.?ظ|بعد\w*|אחה\S*)\b"
    r"|下午|中午|傍晚|晚上|午後|오후|저녁|दोपहर|शाम|रात|अपराह्न|หลังเที่ยง"
)
_MORNING = re.compile(
    r"\b(?:a\.?\s?m|pg|öö|sa|π\.?\s?μ|ap|f\.?m|de|dop|vorm\w*|nachts|madrugada|meia"
    r"|midnight|ص|ق\.?ظ|قبل\w*|לפנה\S*)\b|上午|凌晨|午夜|半夜|午前|오전|새벽|पूर्वाह्न|ก่อนเที่ยง"
)
_NIGHT = re.compile(r"night|noite|noche|रात|晚上")
_DAWN_HOUR = 5
_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
# Where the year, the month and the day can stand, the commonest order first.
_ORDERS = ((2, 1, 0), (2, 0, 1), (0, 1, 2))
_DATES_TO_TELL_BY = 5  # With fewer, a short year is not taken to stand first.


class Stamp(NamedTuple):
    date: str
    clock: str
    """The time, with the words around it."""


class Shape(NamedTuple):
    """One file's headers. A line pasted from a phone that writes them otherwise does not match."""

    is_ios: bool
    match: Callable[[str], re.Match[str] | None]

    @classmethod
    def of(cls, line: str) -> Self | None:
        for layout in _LAYOUTS:
            if header := _compile(layout, _DATE, _CLOCK).match(line):
                own = _compile(layout, _like_date(header["date"]), _like_clock(header["clock"]))
                return cls(layout.startswith(r"\["), own.match)
        return None


def _compile(layout: str, day: str, clock: str) -> re.Pattern[str]:
    return re.compile(_MARKS + layout.format(date=day, clock=clock))


def _like_date(sample: str) -> str:
    separator = re.escape(next(character for character in sample if character in "./-"))
    fields = (r"\d{3,4}" if len(field) > 2 else r"\d\d?" for field in _NUMBER.findall(sample))
    return f"{_MARKS}{separator}{_SPACE}?".join(fields) + r"(?!\d)"


def _like_clock(sample: str) -> str:
    """The words differ through the day, but a 24-hour clock never gains any."""
    before, *between, after = _NUMBER.split(sample)

    def like(text: str) -> str:
        if _LETTER.search(text):
            return rf"(?=[^\d\w]*{_LETTER.pattern}){_WORDS}"
        return rf"[\s{DIRECTION_MARKS}]*?".join(["", *map(re.escape, _visible(text)), ""])

    joints = (_SPACE.join(map(re.escape, re.split(r"\s", joint))) for joint in between)
    return rf"{like(before)}\d\d?" + "".join(rf"{joint}\d\d" for joint in joints) + like(after)


def _visible(text: str) -> list[str]:
    return [c for c in text if not c.isspace() and c not in DIRECTION_MARKS]


def seconds(stamps: Sequence[Stamp]) -> list[int]:
    """Since 1970 on the phone's clock, to the minute, which is all that Android writes."""
    dates = list(dict.fromkeys(stamp.date for stamp in stamps))
    fields = [[int(number) for number in _NUMBER.findall(text)] for text in dates]
    is_sparse = len(dates) < _DATES_TO_TELL_BY and all(found[0] <= 31 for found in fields)
    orders = _ORDERS[:-1] if is_sparse else _ORDERS
    readings = ([_day(*(found[i] for i in order)) for found in fields] for order in orders)
    days = dict(zip(dates, min(readings, key=_implausibility), strict=True))
    clock = cache(_seconds_of_day)
    return [(days[stamp.date] or 0) * _DAY + clock(stamp.clock) for stamp in stamps]


def _day(year: int, month: int, day: int) -> int | None:
    """Another calendar's dates come out shifted, but in their order."""
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return date(year + 2000 * (year < 100), month, 1).toordinal() + day - 1 - _EPOCH


def _implausibility(days: list[int | None]) -> tuple[int, int, int]:
    """The right order of fields gives real dates, which go forward in small steps."""
    steps = [later - earlier for earlier, later in pairwise(day for day in days if day is not None)]
    return days.count(None), sum(step < 0 for step in steps), sum(map(abs, steps))


def _seconds_of_day(clock: str) -> int:
    hour, minute = map(int, _NUMBER.findall(clock)[:2])
    words = _NUMBER.sub(" ", clock).lower()
    if hour <= 12:
        if _NIGHT.search(words) and hour % 12 < _DAWN_HOUR:
            hour %= 12
        elif _AFTERNOON.search(words):
            hour = hour % 12 + 12
        elif _MORNING.search(words):
            hour %= 12
    return 3600 * hour + 60 * minute
