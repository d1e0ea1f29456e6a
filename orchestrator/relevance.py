"""Which of a recipe's settings have an effect on its fit."""

from typing import Any

from models.classify.recipe import ClassifyRecipe
from models.recipe import Network, Recipe
from orchestrator.dotted import flatten

_PA3_ONLY = ("fusion.gate", "fusion.gate_bias", "fusion.rows")
_LEARNING = ("estimator", "balance", "lr")
_SIZES = ("width", "layers", "heads", "vocabulary")


def relevant(recipe: Recipe | ClassifyRecipe) -> dict[str, Any]:
    unused = _unused_to_reply(recipe) if isinstance(recipe, Recipe) else _unused_to_classify(recipe)
    settings = flatten(recipe.model_dump())
    return {key: value for key, value in settings.items() if not key.startswith(unused)}


def _unused_to_reply(recipe: Recipe) -> tuple[str, ...]:
    unused: tuple[str, ...] = () if recipe.names.share else ("names.",)
    if recipe.decoding.preset != "best":
        unused += ("decoding.samples",)
    if not recipe.uses_trait:
        unused += ("personality.", "fusion.layer", "fusion.residual")
    if not recipe.fusion.kind.startswith("pa3"):
        unused += _PA3_ONLY
    if not recipe.learns_trait:
        unused += tuple(f"personality.{key}" for key in (*Network.model_fields, *_LEARNING))
    return unused + _sizes("backbone", recipe.backbone) + _sizes("personality", recipe.personality)


def _unused_to_classify(recipe: ClassifyRecipe) -> tuple[str, ...]:
    settings = recipe.classifier
    if settings.is_network:
        return ("features.", "classifier.heads", *_sizes("classifier", settings))
    unused = [f"classifier.{key}" for key in type(settings).model_fields if key != "kind"]
    return ("optim.", *unused, *["features."] * (settings.kind == "majority"))


def _sizes(part: str, network: Network) -> tuple[str, ...]:
    return tuple(f"{part}.{size}" for size in _SIZES) if network.checkpoint else ()
