"""Contenders take turns at the same work, each in a process of its own."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context
from typing import Any, NamedTuple

import psutil

Facts = dict[str, Any]
"""What a round found, such as its loss. `seconds` stands in for the round's own time."""
Round = Callable[[int], Facts]
"""It takes the round's number, which is its seed."""


class Lap(NamedTuple):
    seconds: float
    gigabytes: float
    facts: Facts


class Target(NamedTuple):
    ours: str
    peer: str
    speed_up: float


class Race(NamedTuple):
    title: str
    contenders: Mapping[str, Callable[[], Round]]
    """Each gets ready, off the clock, and gives what is timed."""
    targets: list[Target]
    rounds: int = 3

    def run(self) -> dict[str, list[Lap]]:
        laps: dict[str, list[Lap]] = {name: [] for name in self.contenders}
        with ExitStack() as stack:
            lanes = {}
            for name, prepare in self.contenders.items():
                lanes[name] = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
                lanes[name].submit(_prepare, prepare).result()
            for number in range(self.rounds):
                for name, lane in lanes.items():
                    laps[name].append(lane.submit(_lap, number).result())
        return laps


_prepared: list[Round] = []


def _prepare(prepare: Callable[[], Round]) -> None:
    _prepared.append(prepare())


def _lap(number: int) -> Lap:
    with watching_memory() as sizes:
        start = time.perf_counter()
        facts = _prepared[0](number)
        seconds = time.perf_counter() - start
    return Lap(facts.pop("seconds", seconds), max(sizes) / 1e9, facts)


@contextmanager
def watching_memory() -> Iterator[list[int]]:
    """Each second, the resident bytes of this process and its descendants."""
    sizes, over, own = [_resident(psutil.Process())], threading.Event(), psutil.Process()

    def watch() -> None:
        while not over.wait(1):
            sizes.append(sum(map(_resident, [own, *own.children(recursive=True)])))

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield sizes
    finally:
        over.set()
        watcher.join()
        sizes.append(_resident(own))


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
