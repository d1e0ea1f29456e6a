"""`pa3 data ...`"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Annotated

import typer
from typer import Argument, Option

from pa3.options import PLAIN, Data, Json, show

app = typer.Typer(help="Look at a corpus, or build a labelled one.", **PLAIN)

_AlwaysJson = Annotated[bool, Option("--json", hidden=True)]


@app.command("show")
def summarise(
    data: Data,
    labelled: Annotated[bool, Option("--labelled", help="As a classifier reads it.")] = False,
    as_json: Json = False,
) -> None:
    """Speakers or labels, sizes, splits, and what was dropped."""
    from corpora import catalog, summary
    from corpora.labelled import catalog as with_labels
    from pa3 import classifier_views, views

    place = catalog.locate(data)
    if labelled or place in with_labels.CORPORA.keys() - catalog.CORPORA.keys():
        show(summary.of_labelled(with_labels.read(place)), classifier_views.corpus, as_json)
    else:
        show(summary.summarise(catalog.load(data)), views.corpus, as_json)


@app.command()
def export(data: Data, as_json: _AlwaysJson = False) -> None:
    """Print the turns as read, as JSON lines."""
    from corpora import catalog

    rows = catalog.read(data).rows
    _write_lines({"dialogue": row[0], "speaker": row[1], "text": row[2]} for row in rows)


@app.command()
def scenes(
    data: Data,
    window: Annotated[int, Option(min=2, max=100, help="Turns in the sliding window.")] = 5,
    as_json: _AlwaysJson = False,
) -> None:
    """Print short scenes, each led by one speaker, for annotators to rate."""
    from corpora import catalog
    from corpora.errors import Pa3Error
    from corpora.labelled.building import scene_rows

    if not (rows := list(scene_rows(catalog.dialogues(data), window))):
        raise Pa3Error(f"nobody in {data} leads for two turns within {window}")
    _write_lines(rows)


@app.command()
def label(
    scenes: Annotated[Path, Argument(help="What `pa3 data scenes` printed.")],
    ratings: Annotated[Path, Argument(help="A table of dialogue, annotator and traits.")],
    out: Annotated[Path | None, Option(help="A new JSONL file for the labelled scenes.")] = None,
    as_json: Json = False,
) -> None:
    """Turn ratings of -1, 0 or 1 into labels, and say how far the annotators agree."""
    from corpora.labelled.building import labelled_rows
    from pa3 import classifier_views

    rows, agreement = labelled_rows(scenes, ratings)
    if out:
        with out.open("xb") as file:
            _write_lines(rows, file)
    show(agreement, classifier_views.agreement, as_json)


def _write_lines(rows: Iterable[dict[str, str]], file: IO[bytes] | None = None) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    (file or sys.stdout.buffer).writelines(f"{encode(row)}\n".encode() for row in rows)
