"""The commands that put a trained classifier to use."""

from typing import Annotated

import typer
from typer import Option

from pa3.options import Data, Json, Model, OtherData, show

app = typer.Typer()


@app.command()
def profile(
    data: Data,
    model: Annotated[
        list[str] | None, Option(help="A classifier; by default every registered champion.")
    ] = None,
    speaker: Annotated[list[str] | None, Option(help="By default everybody.")] = None,
    as_json: Json = False,
) -> None:
    """Guess each speaker's attributes from their words, with the lines that weigh most."""
    from corpora import catalog
    from corpora.dialogue import find_speakers
    from models.classify.profile import Profiler
    from orchestrator import registry
    from pa3 import classifier_views

    dialogues = [dialogue.turns for dialogue in catalog.dialogues(data)]
    speakers = find_speakers(dialogues, speaker or ())
    bundles = map(registry.locate, model) if model else registry.champion_classifiers()
    profilers = [Profiler(*bundle) for bundle in bundles]
    each = zip(*(profiler.profiles(dialogues, speakers) for profiler in profilers), strict=True)
    show({"speakers": dict(zip(speakers, each, strict=True))}, classifier_views.profiles, as_json)


@app.command()
def steer(
    model: Model,
    by: Annotated[str, Option(help="The classifier that picks among the candidates.")],
    judge: Annotated[str, Option(help="Another classifier, which says whether it worked.")],
    data: OtherData = None,
    replies: Annotated[int, Option(min=1, help="How many test replies to draw.")] = 500,
    candidates: Annotated[int, Option(min=2, max=64, help="For each reply.")] = 16,
    as_json: Json = False,
) -> None:
    """Measure how far a classifier can steer a model's replies."""
    from evaluation.classify.steering import measure
    from models.classify.profile import Profiler
    from orchestrator.registry import locate
    from pa3 import classifier_views

    steerer, judging = Profiler(*locate(by)), Profiler(*locate(judge))
    result = measure(locate(model).folder, steerer, judging, data, replies, candidates)
    show(result, classifier_views.steering, as_json)
