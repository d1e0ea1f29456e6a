"""Plain text in which `Name: ` starts each message."""

import re
from collections import Counter
from collections.abc import Sequence

from corpora.reading import WHOLE, Reading

_TITLE_LINES = 5
_SAMPLE_LINES = 200
_WORD = r"[^\s:,;!?\"<>=/]+"
_NAME = re.compile(
    rf"(?=[^:]{{1,40}}:)(?=\+\d|[^:]*[^\W\d])({_WORD}(?:\s+{_WORD}){{0,3}}) ?:(?:\s|$)"
)


def speakers(lines: Sequence[str]) -> Counter[str]:
    """Near the top of the text. There are none in prose, in which a label is an exception."""
    written = [line for line in lines[:_SAMPLE_LINES] if line.strip()]
    if not any(map(_NAME.match, written[:_TITLE_LINES])):
        return Counter()
    return Counter(match[1] for match in map(_NAME.match, written) if match)


def read(lines: Sequence[str], prefix: str, reading: Reading) -> None:
    found = list(map(_NAME.match, lines))
    # `Name:` alone on its line may be a heading, unless that person also speaks on one.
    spoken = {match[1] for match in found if match and match.string[match.end() :].strip()}
    starts = [(row, match) for row, match in enumerate(found) if match]
    starts = [(row, match) for row, match in starts if match[1] in spoken] or starts
    ends = [row for row, _ in starts[1:]] + [len(lines)]
    for (row, match), end in zip(starts, ends, strict=True):
        reading.add(
            prefix + WHOLE, match[1], "\n".join([lines[row][match.end() :], *lines[row + 1 : end]])
        )
