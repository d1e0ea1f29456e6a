"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class Pa3Error(Exception):
    """A fault that the user can fix. The message is one line, and names the cause."""


def suggest(word: str, known: Iterable[str], shown: int = 20) -> str:
    """End an error message with the nearest known word, if any, and the choices."""
    choices = list(known)
    nearest = get_close_matches(word, choices, n=1) or get_close_matches(word.lower(), choices, n=1)
    guess = f"did you mean {nearest[0]!r}? " if nearest else ""
    more = f" and {len(choices) - shown} more" if len(choices) > shown else ""
    return f"{guess}Choose from: {', '.join(choices[:shown])}{more}"


def one_line(error: BaseException) -> str:
    """Say what went wrong, naming the type of any error that is not our own."""
    message = next(iter(str(error).strip().splitlines()), "")
    return message if isinstance(error, Pa3Error) else f"{type(error).__name__}: {message}"
