"""Messages that have times: overlapping exports, conversations, and a split that looks ahead."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

from corpora.dialogue import Split
from corpora.reading import Row
from corpora.splits import HELD_OUT_SHARE

_MAX_HELD_OUT = 2000
_SURE_OVERLAP = 3
_CLOCK_SLIP_SECONDS = 4 * 86_400

_time: Any = attrgetter("time")


def merge(rows: Sequence[Row]) -> list[Row]:
    """All chats in the order of time. Exports of one chat become one, with no message twice."""
    exports = defaultdict[str, list[Row]](list)
    for row in rows:
        export = exports[row.dialogue]
        # A phone's clock can step back, and the file's order is the true one.
        steps_back = export and 0 < _time(export[-1]) - _time(row) < _CLOCK_SLIP_SECONDS
        export.append(row._replace(time=_time(export[-1])) if steps_back else row)
    chats = list(exports.values())
    return sorted(chain(*(_without_overlap(chats) if len(chats) > 1 else chats)), key=_time)


def in_conversations(rows: Sequence[Row], gap_seconds: float) -> list[Row]:
    """Number each chat's conversations, and hold out the newest messages. Others are kept."""
    result = [row for row in rows if row.time is None]
    timed = [row for row in rows if row.time is not None]
    held = min(_MAX_HELD_OUT, max(2, round(len(timed) * HELD_OUT_SHARE)))
    validation, test = max(1, len(timed) - 2 * held), len(timed) - held
    # A later fit goes on after the last minute of training, so that minute is not divided.
    while (
        validation < test - max(2, held // 2)
        and timed[validation].time == timed[validation - 1].time
    ):
        validation += 1
    latest: dict[str, Row] = {}
    conversations = Counter[str]()
    for index, row in enumerate(timed):
        split: Split = "train" if index < validation else "validation" if index < test else "test"
        last = latest.get(chat := row.dialogue)
        if last and last.split == split and _time(row) - _time(last) <= gap_seconds:
            name = last.dialogue
        else:
            conversations[chat] += 1
            name = f"{chat}/{conversations[chat]}"
        latest[chat] = Row(name, row.speaker, row.text, split, row.label, row.time)
        result.append(latest[chat])
    return result


def _without_overlap(exports: list[list[Row]]) -> list[list[Row]]:
    chats: list[list[Row]] = []
    owners: dict[tuple[int, str], int] = {}
    for export in exports:
        shared = Counter(owners[key] for key in map(_key, export) if key in owners)
        number = next((n for n, count in shared.items() if _is_same(chats[n], export, count)), None)
        if number is None:
            number = len(chats)
            chats.append(export)
        else:
            chats[number] = _joined(chats[number], export)
        owners.update(dict.fromkeys(map(_key, export), number))
    return chats


def _key(row: Row) -> tuple[int, str]:
    """Without the name, which depends on the phone's contacts."""
    return _time(row) // 60, row.text


def _is_same(chat: list[Row], export: list[Row], shared: int) -> bool:
    """One greeting sent to two chats does not make them one."""
    speakers = {row.speaker for row in chat} & {row.speaker for row in export}
    if shared < _SURE_OVERLAP and len(speakers) < 2:
        return False
    first, last = _key(chat[0])[0], _key(chat[-1])[0]
    return 2 * shared > sum(first <= _key(row)[0] <= last for row in export)


def _joined(chat: list[Row], export: list[Row]) -> list[Row]:
    known, new = Counter(map(_key, chat)), []
    for row in export:
        known[key := _key(row)] -= 1
        if known[key] < 0:
            new.append(row._replace(dialogue=chat[0].dialogue))
    return sorted(chat + new, key=_time)
