"""Run the races, and print their table in Markdown."""

import argparse
import os
from collections.abc import Iterator
from importlib import import_module
from statistics import fmean, median

from benchmarks.race import Lap, Race

SUBJECTS = ("training", "replying", "decoding", "sweeping")
_HEADER = ("Work", "Ours", "Against", "Speed-up", "Target", "Memory, GB", "Check")


def rows(race: Race, laps: dict[str, list[Lap]]) -> Iterator[tuple[str, ...]]:
    for target in race.targets:
        ours, theirs = laps[target.ours], laps[target.peer]
        ratios = [b.seconds / a.seconds for a, b in zip(ours, theirs, strict=True)]
        verdict = "met" if median(ratios) >= target.speed_up else "**missed**"
        checks = (
            f"{key}: "
            + " / ".join(f"{fmean(x.facts[key] for x in one):.4g}" for one in (ours, theirs))
            for key in ours[0].facts
        )
        yield (
            race.title,
            f"{target.ours}: {median(lap.seconds for lap in ours):.3g} s",
            f"{target.peer}: {median(lap.seconds for lap in theirs):.3g} s",
            f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
            f"{target.speed_up:.2g}, {verdict}",
            " / ".join(f"{max(lap.gigabytes for lap in one):.1f}" for one in (ours, theirs)),
            "; ".join(checks),
        )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("subjects", nargs="*", choices=SUBJECTS, help="by default, all")
    subjects = parser.parse_args().subjects or SUBJECTS
    from benchmarks import work

    print(f"On {work.DEVICE.type}, with {os.process_cpu_count()} cores.", end=" ")
    print("" if work.ON_GPU else "On a GPU: not measured.", end="\n\n")
    print("|", " | ".join(_HEADER), "|\n" + "|---" * len(_HEADER) + "|", flush=True)
    for subject in subjects:
        for race in import_module(f"benchmarks.{subject}").races():
            for row in rows(race, race.run()):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
