"""One fit's results on held-out data. They are kept, since a large model takes minutes."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import torch
from pydantic import BaseModel, ValidationError
from torch import Tensor

from evaluation.judge import Judge, Scores
from evaluation.outputs import Outputs
from models import bundle
from models.fusions.pa3 import PersonalityAware
from models.model import Model
from models.recipe import Preset, Recipe


class Results(BaseModel):
    """Lists have an entry for each held-out reply, or are empty where they do not apply."""

    version: str
    sizes: list[int]
    bits: list[float]
    traits: list[str]
    replies: list[str]
    swapped_bits: list[float]
    swapped_replies: list[str]
    named_lines: tuple[list[str], list[str]]
    """The predicted speakers, and their replies."""
    gates: dict[str, float]
    milliseconds: float | None = None
    """To write a reply."""

    scorers: dict[str, str] | None = None
    text: Scores = {}
    named: Scores = {}


class Fit(NamedTuple):
    row: str
    recipe: Recipe
    curve: list[tuple[float, float]]
    """Epochs and validation bits per byte."""
    bundle: Path

    @property
    def validation(self) -> float:
        return min(bits for _, bits in self.curve)

    @property
    def hurried(self) -> Fit:
        """The same model under the preset `fast`."""
        recipe = self.recipe.model_copy(update={"decoding": self.recipe.decoding.under("fast")})
        return self._replace(row=f"{self.row}, fast", recipe=recipe)

    def results(self, judge: Judge) -> Results:
        preset = self.recipe.decoding.preset
        kept = self.bundle.with_name(f"{judge.split}{'-best' * (preset == 'best')}.json")
        results = _read(kept) or _run(bundle.load(self.bundle), judge, preset)
        if results.scorers != judge.settings:
            contexts = judge.corpus.examples(judge.split, self.recipe.context.turns)
            results.text = {"bits_per_byte": sum(results.bits) / sum(results.sizes)}
            results.text |= judge.text(results.replies, contexts)
            results.named, results.scorers = judge.named(*results.named_lines), judge.settings
            kept.write_text(results.model_dump_json(), encoding="utf-8")
        return results


def _read(kept: Path) -> Results | None:
    with suppress(FileNotFoundError, ValidationError):
        if (results := Results.model_validate_json(kept.read_bytes())).version == version("pa3"):
            return results
    return None


def _run(model: Model, judge: Judge, preset: Preset) -> Results:
    recipe = model.card.recipe
    outputs = Outputs(model, judge.corpus, judge.split, recipe.seed, recipe.decoding.under(preset))
    with _listening_to_gates(model) as gates:
        bits = outputs.bits(outputs.items)
    swapped = [] if recipe.role == "control" else outputs.swapped
    start, replies = time.perf_counter(), outputs.replies
    return Results(
        milliseconds=1000 * (time.perf_counter() - start) / len(replies),
        version=version("pa3"),
        sizes=outputs.sizes,
        bits=bits,
        traits=outputs.traits,
        replies=replies,
        swapped_bits=outputs.bits(swapped),
        swapped_replies=outputs.write(swapped),
        named_lines=outputs.named,
        gates={name: torch.cat(heard).mean().item() for name, heard in gates.items()},
    )


@contextmanager
def _listening_to_gates(model: Model) -> Iterator[dict[str, list[Tensor]]]:
    """For each gate, its opening at each real token."""
    openings: defaultdict[str, list[Tensor]] = defaultdict(list)
    masks: list[Tensor] = []

    def hear(name: str, _module: object, _inputs: object, opening: Tensor) -> None:
        openings[name].append(opening.mean(-1).expand_as(masks[-1])[masks[-1]])

    with ExitStack() as hooks:
        if isinstance(fusion := model.response.fusion, PersonalityAware):
            hooks.enter_context(fusion.register_forward_pre_hook(lambda _, x: masks.append(x[1])))
            for name, gate in (("keys", fusion.key_gate), ("values", fusion.value_gate)):
                hooks.enter_context(gate.opening.register_forward_hook(partial(hear, name)))
        yield openings
