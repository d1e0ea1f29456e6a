"""From the turns of a user's own files to those that a model may learn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from corpora import masking, timeline
from corpora.dialogue import person
from corpora.errors import Pa3Error, suggest
from corpora.reading import Reading, Row
from corpora.settings import Settings

_BURST_SECONDS = 300


class Preparation(Settings):
    mask: bool = True
    aliases: dict[str, str] = Field({}, max_length=1000)
    """Other names of a person, each with the name that they shall go by."""
    merge_bursts: bool = False
    gap_hours: PositiveFloat = 6
    """A longer silence starts a new conversation."""
    newest: PositiveInt | None = None
    """Keep only this many messages."""
    after: int | None = None
    """Keep only messages sent after this second since 1970."""

    @field_validator("aliases")
    @classmethod
    def _without_numbers(cls, aliases: dict[str, str]) -> dict[str, str]:
        """A recipe is stored in its bundle and logged."""
        return {masking.speaker_name(a): masking.speaker_name(b) for a, b in aliases.items()}


def prepare(reading: Reading, settings: Preparation) -> Reading:
    dropped, masked = reading.dropped.copy(), Counter[str]()
    names = _names({row.speaker for row in reading.rows}, settings)
    rows = [row for row in reading.rows if row.time is None]
    if len(rows) < len(reading.rows):
        timed = timeline.merge([row for row in reading.rows if row.time is not None])
        dropped["also in another export"] += len(reading.rows) - len(rows) - len(timed)
        if settings.after is not None:
            dropped["already trained on"] += len(timed)
            timed = [row for row in timed if row.time > settings.after]  # type: ignore[operator]
            dropped["already trained on"] -= len(timed)
        rows += timed
    if not rows:
        raise Pa3Error("no message is newer than those that the model was trained on")
    if settings.newest and len(rows) > settings.newest:
        dropped["older than prepare.newest"] += len(rows) - settings.newest
        rows = rows[-settings.newest :]
    rows = timeline.in_conversations(rows, settings.gap_hours * 3600)
    rows = list(_renamed_and_masked(rows, names, masked if settings.mask else None))
    if settings.merge_bursts:
        rows = list(_merged(rows))
    return replace(reading, rows=rows, dropped=+dropped, masked=masked, split_method="by time")


def _names(speakers: set[str], settings: Preparation) -> dict[str, str]:
    aliases = {person(alias): name for alias, name in settings.aliases.items()}
    safe = {speaker: masking.speaker_name(speaker) for speaker in sorted(speakers)}
    # A later export need not hold everybody whom an earlier one did.
    for alias in aliases.keys() - map(person, safe.values()) if settings.after is None else ():
        raise Pa3Error(f"prepare.aliases: {alias!r} says nothing; {suggest(alias, safe.values())}")
    return {
        speaker: aliases.get(person(name), name if settings.mask else speaker)
        for speaker, name in safe.items()
    }


def _renamed_and_masked(
    rows: Sequence[Row], names: dict[str, str], masked: Counter[str] | None
) -> Iterator[Row]:
    previous = ""
    for row in rows:
        text = row.text if masked is None else masking.mask(row.text, previous, masked)
        speaker, previous = names[row.speaker], row.text
        same = (speaker, text) == (row.speaker, row.text)
        yield row if same else row._replace(speaker=speaker, text=text)


def _merged(rows: Sequence[Row]) -> Iterator[Row]:
    """One speaker's messages in quick succession become the lines of one turn."""
    for _, run in groupby(rows, attrgetter("dialogue", "speaker", "label")):
        burst: list[Row] = []
        for row in run:
            if burst and (row.time or 0) - (burst[-1].time or 0) > _BURST_SECONDS:
                yield _joined(burst)
                burst = []
            burst.append(row)
        yield _joined(burst)


def _joined(burst: list[Row]) -> Row:
    return burst[-1]._replace(text="\n".join(row.text for row in burst))
