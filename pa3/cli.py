"""The command line. Each command imports what it needs, so that `--help` is instant."""

import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from corpora.errors import Pa3Error
from pa3 import classifier_commands, data_commands, study_commands
from pa3.import_path import import_own_packages
from pa3.options import (
    PLAIN,
    Fresh,
    Json,
    Metrics,
    Model,
    NeverSay,
    OtherData,
    Out,
    Overrides,
    Port,
    Recipe,
    show,
)

app = typer.Typer(
    help="Train, compare and serve models that reply as a given person.",
    add_completion=False,
    pretty_exceptions_enable=False,
    **PLAIN,
)
app.add_typer(data_commands.app, name="data")
app.add_typer(study_commands.app, name="study")
app.add_typer(classifier_commands.app)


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


@app.command()
def train(
    recipe: Recipe,
    overrides: Overrides = None,
    data: OtherData = None,
    out: Out = None,
    fresh: Fresh = False,
    as_json: Json = False,
) -> None:
    """Fit one recipe on Ray, and register it. A classifier is cross-validated too."""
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
    overrides: Annotated[list[str] | None, Argument(help="Such as decoding.preset=fast.")] = None,
    data: OtherData = None,
    split: Annotated[HeldOut, Option(help="Choose between models on validation.")] = HeldOut.test,
    protocol: Annotated[Protocol, Option(help="named: predict and score the speaker too.")] = (
        Protocol.text
    ),
    metrics: Metrics = "rouge,bleu,chrf,voice",
    seed: Annotated[int, Option(min=0, help="For sampling the replies.")] = 0,
    as_json: Json = False,
) -> None:
    """Score a model's replies beside the floors, or a classifier's answers."""
    from models.card import task_of
    from orchestrator.registry import locate

    folder, name = locate(model)
    if task_of(folder) == "classify":
        from evaluation.classify import evaluate as classifier
        from pa3 import classifier_views

        if overrides:
            raise Pa3Error("a classifier has no settings to change; leave them out")
        if split != HeldOut.test:
            raise Pa3Error("a classifier has test folds, and no split; leave --split out")
        show({"model": name, **classifier.evaluate(folder, data)}, classifier_views.scores, as_json)
        return
    from evaluation.evaluate import evaluate
    from orchestrator.dotted import merge
    from orchestrator.spec_files import parse_overrides
    from pa3 import views

    changes = merge({}, parse_overrides(overrides or ()))
    decoding = changes.pop("decoding", {})
    if changes or not isinstance(decoding, dict):
        raise Pa3Error("a trained model's settings are fixed, but for those under `decoding.`")
    result = evaluate(
        folder, data, split.value, _names(metrics), protocol == "named", seed, decoding
    )
    show({"model": name, **result}, views.evaluation, as_json)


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
    """Say whether the trait helped, or how good classifiers are, in one HTML page."""
    from orchestrator import export

    out = out and export.check_destination(out)
    from orchestrator import reporting
    from pa3 import classifier_views, console, views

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
    show(result, classifier_views.report if "task" in result else views.report, as_json)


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
    show(overlap(*lines), views.scores, as_json)
    for name, settings in overlap.settings.items():
        console.note(f"{name}: {settings}")


@app.command()
def serve(
    model: Model,
    classifier: Annotated[
        list[str] | None, Option(help="Also profile speakers and steer replies with this one.")
    ] = None,
    never_say: NeverSay = None,
    port: Port = 8000,
) -> None:
    """Serve a model or a classifier over HTTP."""
    from models.lineup import Lineup
    from orchestrator import cluster, ports, registry
    from pa3 import console, running

    ports.claim(port)
    located = registry.locate(model)
    classifiers = [registry.locate(name) for name in classifier or ()]
    lineup = Lineup.of(located, classifiers, _words(never_say))
    with cluster.connected(), running.server(lineup, port) as url:
        console.say(f"Serving {located.name} at {url}")
        running.wait_for_interrupt()


@app.command()
def chat(
    model: Model,
    speaker: Annotated[str | None, Option("--as", help="Who replies.")] = None,
    me: Annotated[str | None, Option(help="Who you are.")] = None,
    never_say: NeverSay = None,
    seed: Annotated[int | None, Option(min=0, help="Makes the replies repeatable.")] = None,
) -> None:
    """Talk to a model in the terminal."""
    from models.bot import Bot
    from models.card import Card
    from models.lineup import Lineup
    from orchestrator.registry import locate
    from pa3.chat import Chat

    Card.load((located := locate(model)).folder)  # Refuses a classifier.
    Chat(Bot(Lineup.of(located, (), _words(never_say))), speaker, me, seed).run()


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
    from orchestrator import cluster, export, spec_files
    from pa3 import classifier_views, running, views

    changes = spec_files.parse_overrides(overrides or ()) | ({} if data is None else {"data": data})
    spec = spec_files.load(source, changes, single)
    out = out and export.check_destination(out)
    corpus = running.prepare(spec)
    with cluster.connected():
        result = running.sweep(spec, corpus, fresh)
    if out:
        result["bundle"] = str(export.copy(Path(result["bundle"]), out))
    show(result, classifier_views.sweep if "task" in result else views.sweep, as_json)


def _words(file: Path | None) -> list[str]:
    from corpora.text_files import read_lines

    return read_lines(file) if file else []


def _names(metrics: str) -> list[str]:
    return [name.strip().lower() for name in metrics.split(",")]


def main() -> None:
    import_own_packages()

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
