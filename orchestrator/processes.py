"""Leaving no process behind."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def ending_descendants() -> Iterator[None]:
    """Run a shutdown undisturbed by Ctrl-C, then end those of our processes that outlived it."""
    ours = psutil.Process().children(recursive=True)
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        for process in ours:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(ours, timeout=3)
        signal.signal(signal.SIGINT, handler)
