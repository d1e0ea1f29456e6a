"""Each command's result, for people."""

from typing import Any

from pa3.console import say, say_table

_SPEAKERS_SHOWN = 12
_METRIC_NAMES = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    **{f"bleu{n}": f"BLEU-{n}" for n in range(1, 5)},
    "chrf": "chrF",
    "length": "words",
    "distinct2": "distinct-2",
    "copy_rate": "copy rate",
}


def corpus(summary: dict[str, Any]) -> None:
    say(f"{summary['name']}, split {summary['split_method']}")
    sizes = ("dialogues", "turns", "replies", "words")
    rows = [[name, *(split[size] for size in sizes)] for name, split in summary["splits"].items()]
    say_table(["split", *sizes], rows)
    speakers = list(summary["speakers"].items())
    if rest := speakers[_SPEAKERS_SHOWN:]:
        speakers[_SPEAKERS_SHOWN:] = [(f"{len(rest)} more", sum(turns for _, turns in rest))]
    say_table(["speaker", "turns"], speakers)
    dropped = ", ".join(f"{rows} with {reason}" for reason, rows in summary["dropped"].items())
    say(f"Rows dropped: {dropped or 'none'}")


def sweep(result: dict[str, Any]) -> None:
    say(f"\nLeaderboard of {result['sweep']}, on validation data (lower is better)")
    say_table(
        ["trial", "bits per byte", "epochs", "status"],
        [
            [t["name"], t["bits_per_byte"], f"{t['epochs']:.3g}", t["error"] or t["status"]]
            for t in result["trials"]
        ],
        decimals=4,
    )
    if len(result["trials"]) > 1 and result["rows"]:
        say_table(["row", "seeds", "mean", "sd"], [list(r.values()) for r in result["rows"]], 4)
    champion = result["champion"]
    if champion["from_this_sweep"]:
        say(f"Registered {result['model']}, which is now {champion['model']}")
    else:
        say(
            f"Registered {result['model']}. It does not beat version {champion['version']} "
            f"({champion['bits_per_byte']:.4f}), which stays {champion['model']}"
        )
    say(f"Bundle: {result['bundle']}")


def scores(values: dict[str, float]) -> None:
    say_table(["metric", "score"], [[_METRIC_NAMES[key], value] for key, value in values.items()])


def evaluation(result: dict[str, Any]) -> None:
    say(f"{result['model']} on {result['replies']} {result['split']} replies of {result['data']}")
    if not result["same_data_as_training"]:
        say("It was trained on other data. Any turns that the two share flatter these scores.")
    say(f"Bits per byte: {result['bits_per_byte']:.4f}")
    columns = {"model": result, **result["floors"], "real replies": result["references"]}
    say_table(
        ["", *(name.replace("_", " ") for name in columns)],
        [[name, *(c.get(key) for c in columns.values())] for key, name in _METRIC_NAMES.items()],
    )
    usage = ", ".join(f"{label} {share:.0%}" for label, share in result["trait_usage"].items())
    say(f"Traits chosen: {usage}" if usage else "This model uses no trait.")
