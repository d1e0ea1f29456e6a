"""`pa3 study ...`"""

from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pa3.options import PLAIN, Json, OtherData, show

app = typer.Typer(help="Let people judge replies blind.", **PLAIN)

_Name = Annotated[str, Argument(help="The study's name.")]


class Kind(StrEnum):
    who = "who"
    rate = "rate"


@app.command()
def create(
    name: _Name,
    models: Annotated[list[str], Argument(help="Bundle folders, or name@alias in the registry.")],
    kind: Annotated[Kind, Option(help="Guess the speaker, or rate on four scales.")] = Kind.who,
    items: Annotated[int, Option(min=1, max=1000, help="For each model, and real ones.")] = 20,
    speaker: Annotated[list[str] | None, Option(help="Whose replies. Give it for each.")] = None,
    prompts: Annotated[Path | None, Option(help="Your own, one on each line.")] = None,
    nickname: Annotated[list[str] | None, Option(help="Another word to hide as a name.")] = None,
    data: OtherData = None,
    seed: Annotated[int, Option(min=0, help="For drawing the items.")] = 0,
    as_json: Json = False,
) -> None:
    """Draw replies from the models and from held-out dialogue."""
    from corpora.errors import Pa3Error
    from corpora.text_files import read_lines
    from evaluation.blind.drawing import Plan, draw
    from evaluation.blind.study import Study, vacant_folder
    from orchestrator.registry import locate
    from pa3 import study_views

    vacant_folder(name)
    asked = [line.strip() for line in read_lines(prompts) if line.strip()] if prompts else []
    if prompts and not asked:
        raise Pa3Error(f"{prompts} is empty")
    plan = Plan(kind.value, items, speaker or (), asked, nickname or (), seed)
    folder, design = Study.create(name, draw(plan, list(map(locate, models)), data))
    result: dict[str, Any] = {"study": name, "kind": design.kind, "items": len(design.items)}
    show(result | {"choices": design.choices, "folder": str(folder)}, study_views.created, as_json)


@app.command()
def serve(
    name: _Name,
    host: Annotated[str, Option(help="This machine's address, for phones.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 8001,
) -> None:
    """Show the study to raters."""
    import uvicorn

    from evaluation.blind.study import Study
    from orchestrator import ports
    from pa3 import console
    from serve.study.app import build

    study = Study.open(name)
    server = uvicorn.Server(uvicorn.Config(build(study), log_level="warning"))
    with ports.listen(port, host) as socket, suppress(KeyboardInterrupt):
        console.say(f"Give raters this address: http://{host}:{port}/{study.design.secret}")
        console.note("Press Ctrl-C to stop.")
        server.run([socket])


@app.command()
def analyse(name: _Name, as_json: Json = False) -> None:
    """Say what the answers so far show, and log that to MLflow."""
    from evaluation.blind import analysis
    from evaluation.blind.study import Study
    from orchestrator import study_runs
    from pa3 import study_views

    result = analysis.analyse(Study.open(name))
    show(result | {"run_id": study_runs.log(result)}, study_views.results, as_json)


app.command("analyze", hidden=True)(analyse)
