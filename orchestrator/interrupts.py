"""Holding Ctrl-C back while the store is written."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def deferred() -> Iterator[None]:
    """A write that is cut off can leave SQLite locked, and then no run can be marked as ended."""
    held: list[int] = []

    def hold(number: int, _frame: object) -> None:
        if held:  # The user insists.
            raise KeyboardInterrupt
        held.append(number)

    handlers = {stop: signal.signal(stop, hold) for stop in _STOPS}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in held:
            signal.raise_signal(number)
