"""The command line. Each command imports what it needs, so that `--help` is instant."""

import json
import signal
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pa3.import_path import import_own_packages

_PLAIN: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}
app = typer.Typer(
    help="Train, compare and serve models that reply as a given person.",
    add_completion=False,
    pretty_exceptions_enable=False,
    **_PLAIN,
)
data_app = typer.Typer(help="Look at a corpus.", **_PLAIN)
app.add_typer(data_app, name="data")

Data = Annotated[
    str, Argument(help="A corpus such as masac, or a CSV, TSV or JSONL file or folder.")
]
OtherData = Annotated[str | None, Option("--data", help="Use this corpus, file or folder.")]
Model = Annotated[str, Argument(help="A bundle folder, or name@alias in the registry.")]
Recipe = Annotated[str, Argument(help="A YAML file, or a shipped name such as masac-small.")]
Overrides = Annotated[list[str] | None, Argument(help="Settings such as optim.lr=3e-4.")]
Out = Annotated[Path | None, Option(help="Copy the best bundle to this new or empty folder.")]
Fresh = Annotated[bool, Option("--fresh", help="Start anew, even if an earlier run can resume.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Port = Annotated[int, Option(min=1, max=65535, help="The port on 127.0.0.1.")]
Metrics = Annotated[
    str, Option(help="Separated by commas. bertscore, bertscore-roberta and cmi need a download.")
]


class Protocol(StrEnum):
    text = "text"
    named = "named"


class HeldOut(StrEnum):
    test = "test"
    validation = "validation"


@app.command()
def demo(overrides: Overrides = None, as_json: Json = False) -> None:
    """Sweep, register and serve tiny models, then fetch a reply."""
    from orchestrator.spec_files import parse_overrides
    from pa3.demo import run

    run(parse_overrides(overrides or ()), as_json)


@data_app.command("show")
def data_show(data: Data, as_json: Json = False) -> None:
    """Speakers, sizes, splits, and what was dropped."""
    from corpora import catalog, summary
    from pa3 import views

    _print(summary.summarise(catalog.load(data)), views.corpus, as_json)


@data_app.command("export")
def data_export(
    data: Data, as_json: Annotated[bool, Option("--json", hidden=True)] = False
) -> None:
    """Print the turns as read, as JSON lines."""
    from corpora import catalog

    encode = json.JSONEncoder(ensure_ascii=False).encode
    sys.stdout.buffer.writelines(
        f"{encode({'dialogue': dialogue, 'speaker': speaker, 'text': text})}\n".encode()
        for dialogue, speaker, text, *_ in catalog.read(data).rows
    )


@app.command()
def train(
    recipe: Recipe,
    overrides: Overrides = None,
    data: OtherData = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: Json = False,
) -> None:
    """Run one fit on Ray Train, and register it."""
    _sweep(recipe, overrides, data, out, fresh, as_json, single=True)


@app.command()
def sweep(
    file: Recipe,
    overrides: Overrides = None,
    data: OtherData = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: Json = False,
) -> None:
    """Run or resume a search or grid, and register the winner."""
    _sweep(file, overrides, data, out, fresh, as_json, single=False)


@app.command("eval")
def evaluate(
    model: Model,
    data: OtherData = None,
    split: Annotated[HeldOut, Option(help="Choose between models on validation.")] = HeldOut.test,
    protocol: Annotated[Protocol, Option(help="named: predict and score the speaker too.")] = (
        Protocol.text
    ),
    metrics: Metrics = "rouge,bleu,chrf,voice",
    seed: Annotated[int, Option(min=0, help="For sampling the replies.")] = 0,
    as_json: Json = False,
) -> None:
    """Score a model's replies, beside the floors."""
    from orchestrator.registry import locate

    folder, name = locate(model)
    from evaluation.evaluate import evaluate
    from pa3 import views

    result = evaluate(folder, data, split.value, _names(metrics), protocol == "named", seed)
    _print({"model": name, **result}, views.evaluation, as_json)


@app.command()
def report(
    sweeps: Annotated[list[str], Argument(help="Sweeps by name, or a recipe for its newest.")],
    data: Annotated[str | None, Option(help="Where the sweep's data is, if it has moved.")] = None,
    split: Annotated[
        HeldOut | None, Option(help="By default test; validation for a search.")
    ] = None,
    metrics: Metrics = "rouge,bleu,chrf,voice",
    out: Annotated[Path | None, Option(help="Copy the report to this new or empty folder.")] = None,
    as_json: Json = False,
) -> None:
    """Say whether the trait helped, in one HTML page with its tables."""
    from orchestrator import export

    out = out and export.check_destination(out)
    from orchestrator import reporting
    from pa3 import console, views

    result = reporting.report(
        sweeps,
        data,
        split.value if split else None,
        _names(metrics),
        lambda fit: console.note(f"Scoring {fit.row}, seed {fit.recipe.seed}"),
    )
    if out:
        page = Path(result["report"])
        result["report"] = str(export.copy(page.parent, out) / page.name)
    _print(result, views.report, as_json)


@app.command()
def score(
    hyp: Annotated[Path, Argument(help="A text file with one reply on each line.")],
    ref: Annotated[Path, Argument(help="The real replies, line for line.")],
    metrics: Metrics = "rouge,bleu,chrf",
    as_json: Json = False,
) -> None:
    """Score two line-aligned text files."""
    from corpora.text_files import read_lines
    from evaluation.metrics import Overlap
    from pa3 import console, views

    lines = read_lines(hyp), read_lines(ref)
    overlap = Overlap(_names(metrics))
    _print(overlap(*lines), views.scores, as_json)
    for name, settings in overlap.settings.items():
        console.note(f"{name}: {settings}")


@app.command()
def serve(model: Model, port: Port = 8000) -> None:
    """Serve a model over HTTP."""
    from models.card import Card
    from orchestrator import cluster, ports, registry
    from pa3 import console, running

    ports.claim(port)
    located = registry.locate(model)
    Card.load(located.folder)
    with cluster.connected(), running.server(located, port) as url:
        console.say(f"Serving {located.name} at {url}")
        running.wait_for_interrupt()


@app.command()
def cluster(port: Port = 8265) -> None:
    """Run a local Ray head that takes `ray job submit`."""
    from orchestrator.cluster import head
    from pa3 import console, running

    with head(port) as url:
        console.say(f"Ray is ready at {url}. In another terminal:")
        console.say(f"  ray job submit --address {url} -- pa3 sweep masac-small")
        running.wait_for_interrupt()


@app.command()
def ui(port: Port = 5000) -> None:
    """Run the MLflow UI on this store."""
    from orchestrator import ui
    from pa3 import console, running

    with ui.running(port) as url:
        console.say(f"MLflow is at {url}")
        for name, link in ui.links(url).items():
            console.say(f"  {name}: {link}")
        running.wait_for_interrupt()


def _sweep(
    source: str,
    overrides: list[str] | None,
    data: str | None,
    out: Path | None,
    fresh: bool,
    as_json: bool,
    single: bool,
) -> None:
    from orchestrator import cluster, export, spec_files, sweeping
    from pa3 import running, views

    changes = spec_files.parse_overrides(overrides or ()) | ({} if data is None else {"data": data})
    spec = spec_files.load(source, changes, single)
    out = out and export.check_destination(out)
    corpus = sweeping.prepare(spec)
    with cluster.connected():
        result = running.sweep(spec, corpus, fresh)
    if out:
        result["bundle"] = str(export.copy(Path(result["bundle"]), out))
    _print(result, views.sweep, as_json)


def _names(metrics: str) -> list[str]:
    return [name.strip().lower() for name in metrics.split(",")]


def _print(result: dict[str, Any], view: Callable[[dict[str, Any]], None], as_json: bool) -> None:
    from pa3.console import say_json

    (say_json if as_json else view)(result)


def main() -> None:
    import_own_packages()
    from corpora.errors import Pa3Error

    # Being terminated or hung up on cleans up just as Ctrl-C does.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop == signal.SIGINT or signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    try:
        app()
    except Pa3Error as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(cause: str) -> None:
    from pa3.console import note

    note(f"pa3: {cause}")
    sys.exit(1)
