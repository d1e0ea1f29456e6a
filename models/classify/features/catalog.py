"""The sources that a recipe asks for."""

from pathlib import Path

from models.classify.features.base import Source
from models.classify.features.frozen import Frozen
from models.classify.features.ngrams import CharacterGrams, WordGrams
from models.classify.features.psycholinguistic import DICTIONARY_FILE, Liwc, Mairesse
from models.classify.recipe import ClassifyRecipe


def sources(recipe: ClassifyRecipe, bundle: Path | None = None) -> dict[str, Source]:
    """By the name of each one's folder in a bundle. Given a bundle, they read from it alone."""
    wanted, found = recipe.features, dict[str, Source]()
    if recipe.classifier.kind != "linear":
        return found
    if wanted.words:
        found["words"] = WordGrams(wanted.words)
    if wanted.characters:
        found["characters"] = CharacterGrams(wanted.characters)
    if wanted.mairesse:
        found["mairesse"] = Mairesse()
    if wanted.liwc:
        found["liwc"] = Liwc(bundle / "liwc" / DICTIONARY_FILE if bundle else Path(wanted.liwc))
    for number, name in enumerate(wanted.encoders, start=1):
        found[f"encoder{number}"] = Frozen(name, bundle and bundle / f"encoder{number}")
    return found
