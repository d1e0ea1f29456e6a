"""The arguments that several commands take, and how they print their results."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

PLAIN: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}

Data = Annotated[str, Argument(help="A corpus such as masac, or a chat export, table or folder.")]
OtherData = Annotated[str | None, Option("--data", help="Use this corpus, file or folder.")]
Model = Annotated[str, Argument(help="A bundle folder, or name@alias in the registry.")]
Recipe = Annotated[str, Argument(help="A YAML file, or a shipped name such as masac-small.")]
Overrides = Annotated[list[str] | None, Argument(help="Settings such as optim.lr=3e-4.")]
Out = Annotated[Path | None, Option(help="Copy the best bundle to this new or empty folder.")]
Fresh = Annotated[bool, Option("--fresh", help="Start anew, even if an earlier run can resume.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
NeverSay = Annotated[Path | None, Option(help="A file with a forbidden word on each line.")]
Port = Annotated[int, Option(min=1, max=65535, help="The port on 127.0.0.1.")]
Metrics = Annotated[
    str, Option(help="Separated by commas. bertscore, bertscore-roberta and cmi need a download.")
]


def show(result: dict[str, Any], view: Callable[[dict[str, Any]], None], as_json: bool) -> None:
    from pa3.console import say_json

    (say_json if as_json else view)(result)
