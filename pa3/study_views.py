"""A study's results, for people."""

from typing import Any

from evaluation.blind.study import SCALES
from pa3.console import say, say_table


def created(study: dict[str, Any]) -> None:
    choices = f", choosing between {', '.join(study['choices'])}" * bool(study["choices"])
    say(f"Each rater gets {study['items']} replies{choices}.")
    say(f"Next: pa3 study serve {study['study']}")


def results(result: dict[str, Any]) -> None:
    say(f"{result['study']}: {result['raters']} rater(s), with 95% intervals")
    (_guesses if result["kind"] == "who" else _ratings)(result)
    if result["raters"] == 1:
        say("With one rater, the intervals say nothing about other people.")


def _guesses(result: dict[str, Any]) -> None:
    rows = [
        [name, f"{s['correct']} of {s['answers']}", _shown(s, "accuracy", 0), f"{s['p']:.2g}"]
        for name, s in result["systems"].items()
    ]
    say_table(["system", "right", "percent", "p"], rows)
    say(
        f"Chance is {result['chance']:.0f}%. The exact one-sided p takes every answer as "
        "independent; the interval allows for repeated raters and prompts, so trust it first."
    )


def _ratings(result: dict[str, Any]) -> None:
    rows = [
        [name, figures["answers"], *(_shown(figures, scale, 2) for scale in SCALES)]
        for name, figures in result["systems"].items()
    ]
    agreement = [
        value if value is None else f"{value:.2f}" for value in result["agreement"].values()
    ]
    say_table(["system", "answers", *SCALES], [*rows, ["Krippendorff's alpha", None, *agreement]])


def _shown(figures: dict[str, Any], key: str, decimals: int) -> str:
    bounds = " to ".join(f"{bound:.{decimals}f}" for bound in figures[f"{key}_interval"] or ())
    return f"{figures[key]:.{decimals}f}" + f" ({bounds})" * bool(bounds)
