"""Results about classifiers, for people."""

from typing import Any

from pa3.console import say, say_table
from pa3.views import dropped, registration, status

_LINE_WIDTH = 100


def corpus(summary: dict[str, Any]) -> None:
    say("{name}: {texts} texts and {words} words, of {groups} {grouped_by}s".format(**summary))
    say_table(["label", "texts"], summary["labels"].items())
    say("Each text has one label." if summary["exclusive"] else "Each label is a yes or no.")
    dropped(summary["dropped"])


def agreement(result: dict[str, Any]) -> None:
    say("{scenes} scenes are labelled, and {unrated} lack a rating.".format(**result))
    rows = [[trait, *figures.values()] for trait, figures in result["traits"].items()]
    say_table(["trait", "% yes", "pairwise kappa", "Fleiss' kappa"], rows)


def sweep(result: dict[str, Any]) -> None:
    say(f"\nLeaderboard of {result['sweep']}, by log loss on validation data (lower is better)")
    figures = ("name", "validation_log_loss", "validation_accuracy", "accuracy")
    say_table(
        ["trial", "log loss", "validation accuracy", "test accuracy", "status"],
        [[*(trial[key] for key in figures), status(trial)] for trial in result["trials"]],
        decimals=3,
    )
    scores(result)
    registration(result, "validation_log_loss")
    say(f"More, such as the most telling n-grams: pa3 report {result['sweep']}")


def scores(result: dict[str, Any]) -> None:
    say("On {data}: {protocol}".format(**result))
    for unit, found in (("text", result), ("author", result["per_author"])):
        if found:
            say(
                f"Accuracy for each {unit}: {_interval(found, 'accuracy')}, where the commonest "
                f"answer gets {found['majority']:.1f}. "
                f"Calibration error: {_interval(found, 'calibration_error')}."
            )
    rows = [
        [name, f"{label['share']:.0f}%", _interval(label, "f1"), _interval(label, "accuracy")]
        for name, label in result["labels"].items()
    ]
    columns = 3 + bool(rows[0][3])
    say_table(["label", "share", "F1", "accuracy"][:columns], [row[:columns] for row in rows])


def report(result: dict[str, Any]) -> None:
    say("{sweeps}, on {data}\n\n{verdict}".format(**result))
    rows = [
        [name, row["protocol"], _interval(row, "accuracy")] for name, row in result["rows"].items()
    ]
    say_table(["row", "protocol", "accuracy"], rows)
    say(f"Report: {result['report']}")


def profiles(result: dict[str, Any]) -> None:
    silent = []
    for speaker, found in result["speakers"].items():
        if any(profile["traits"] for profile in found):
            say(f"{speaker}, {found[0]['words']} words")
            for profile in found:
                _profile(profile)
        else:
            silent.append(f"{speaker} ({found[0]['words']})")
    first = next(iter(result["speakers"].values()))
    if silent:
        needed = min(profile["words_needed"] for profile in first)
        say(f"With fewer than {needed} words, there is not enough text: {', '.join(silent)}\n")
    for profile in first:
        say(
            "On text like its own, {model} is right {accuracy:.0f}% of the time, and the "
            "commonest answer {majority:.0f}% ({protocol}).".format(**profile)
        )
    say("These are weak guesses. Do not use them for decisions about people.")


def _profile(profile: dict[str, Any]) -> None:
    if not profile["traits"]:
        say("{model}: not enough text; it needs {words_needed} words\n".format(**profile))
        return
    kind = "one of these" if profile["exclusive"] else "each a yes or no"
    unlike = ". This is unlike its training text, so the figures are not calibrated"
    say(f"{profile['model']}, {kind}{unlike * (profile['status'] != 'ok')}")
    rows = [
        [label, f"{chance:.0%}", *(_first(lines) for lines in profile["evidence"][label].values())]
        for label, chance in profile["traits"].items()
    ]
    say_table(["label", "probability", "most for", "most against"], rows)


def steering(result: dict[str, Any]) -> None:
    say("{replies} test replies of {data}, each the best of {candidates}".format(**result))
    rows = [
        [
            name,
            row["unsteered"],
            row["steered"],
            _interval(row, "gain"),
            row["length"],
            row["distinct2"],
        ]
        for name, row in result["labels"].items()
    ]
    say_table(["label", "% judged so", "once steered", "gain", "words", "distinct-2"], rows, 1)
    plain = "Unsteered replies have {length:.1f} words, and a distinct-2 of {distinct2:.1f}."
    say(plain.format(**result["unsteered"]))


def _first(lines: list[str]) -> str:
    line = next(iter(lines), "")
    return line if len(line) <= _LINE_WIDTH else f"{line[: _LINE_WIDTH - 1]}…"


def _interval(figures: dict[str, Any], key: str) -> str:
    if key not in figures:
        return ""
    return "{:.1f} ({:.1f} to {:.1f})".format(figures[key], *figures[f"{key}_interval"])
