"""Each command's result, for people."""

from collections.abc import Callable, Mapping
from typing import Any

from evaluation.names import FIGURES
from pa3.console import say, say_table

_SPEAKERS_SHOWN = 12


def corpus(summary: dict[str, Any]) -> None:
    say(f"{summary['name']}, split {summary['split_method']}")
    sizes = ("dialogues", "turns", "replies", "words")
    rows = [[name, *(split[size] for size in sizes)] for name, split in summary["splits"].items()]
    say_table(["split", *sizes], rows)
    speakers = list(summary["speakers"].items())
    if rest := speakers[_SPEAKERS_SHOWN:]:
        speakers[_SPEAKERS_SHOWN:] = [(f"{len(rest)} more", sum(turns for _, turns in rest))]
    say_table(["speaker", "turns"], speakers)
    dropped(summary["dropped"])
    masked(summary["masked"], say)


def dropped(counts: dict[str, int]) -> None:
    reasons = ", ".join(f"{reason} ({rows})" for reason, rows in counts.items())
    say(f"Dropped: {reasons or 'nothing'}")


def masked(counts: Mapping[str, int], tell: Callable[[str], None]) -> None:
    if counts:
        tell("Masked: " + ", ".join(f"{kind} ({count})" for kind, count in counts.items()))


def sweep(result: dict[str, Any]) -> None:
    say(f"\nLeaderboard of {result['sweep']}, on validation data (lower is better)")
    say_table(
        ["trial", "bits per byte", "epochs", "status"],
        [
            [t["name"], t["bits_per_byte"], f"{t['epochs']:.3g}", status(t)]
            for t in result["trials"]
        ],
        decimals=4,
    )
    if len(result["trials"]) > 1 and result["rows"]:
        say_table(["row", "seeds", "mean", "sd"], [list(r.values()) for r in result["rows"]], 4)
    registration(result, "bits_per_byte")
    if len(result["trials"]) > len(result["rows"]) > 0:  # A verdict needs several seeds.
        say(f"Did the trait help? pa3 report {result['sweep']}")


def registration(result: dict[str, Any], loss: str) -> None:
    champion = result["champion"]
    if champion is None:
        say("Registered nothing: controls and oracles do not compete.")
    elif champion["from_this_sweep"]:
        say(f"Registered {result['model']}, which is now {champion['model']}")
    else:
        say(
            f"Registered {result['model']}. It does not beat version {champion['version']} "
            f"({champion[loss]:.4f}), which stays {champion['model']}"
        )
    say(f"Bundle: {result['bundle']}")


def status(trial: dict[str, Any]) -> str:
    role = "" if trial["role"] == "model" else f" ({trial['role']})"
    return trial["error"] or trial["status"] + role


def scores(values: dict[str, float]) -> None:
    say_table(["metric", "score"], [[FIGURES[key], value] for key, value in values.items()])


def evaluation(result: dict[str, Any]) -> None:
    say(f"{result['model']} on {result['replies']} {result['split']} replies of {result['data']}")
    if not result["same_data_as_training"]:
        say("It was trained on other data. Any turns that the two share flatter these scores.")
    if result["protocol"] == "named":
        say("It predicts the speaker, and the overlap scores count the name.")
    columns = {result["role"]: result, **result["floors"], "real replies": result["references"]}
    shown = [key for key in FIGURES if key in result and key != "bits_per_byte"]
    say_table(
        ["", *(name.replace("_", " ") for name in columns)],
        [[FIGURES[key], *(column.get(key) for column in columns.values())] for key in shown],
    )
    swapped = result["swapped_bits_per_byte"]
    wrong = f", and {swapped:.4f} with a wrong trait" if swapped else ""
    say(f"Bits per byte: {result['bits_per_byte']:.4f}{wrong}")
    usage = ", ".join(f"{label} {share:.0%}" for label, share in result["trait_usage"].items())
    say(f"Traits: {usage}" if usage else "This model uses no trait.")
    if matched := result["matched_accuracy"]:
        say(f"At best, they match the data's own labels on {matched:.0f}% of the replies.")


def report(result: dict[str, Any]) -> None:
    say("{sweeps}, on the {split} split of {data}\n\n{verdict}\n".format(**result))
    for finding in result["findings"]:
        say("  {row}: {outcome}. {reason}".format(**finding))
    if any("gain" in figures for figures in result["voices"].values()):
        say_table(
            ["row", "voice accuracy", "gain over no names", "from", "to"],
            [
                [row, v["accuracy"], v.get("gain"), *v.get("gain_interval", [None, None])]
                for row, v in result["voices"].items()
            ],
        )
    say(f"\nReport: {result['report']}")
