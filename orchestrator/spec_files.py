"""From a recipe file and `key=value` overrides to a checked sweep."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import search_spaces
from corpora import catalog
from corpora.errors import Pa3Error, suggest
from corpora.text_files import read_text
from models.card import Card
from models.checking import validate
from models.recipe import Decoding, Recall
from orchestrator import registry, sizing, spec, strict_yaml
from orchestrator.dotted import flatten, merge
from orchestrator.spec import ClassifySweep, Sweep

_FILES = ("liwc", "vectors")
_FOLDERS_OR_NAMES = ("pretrained", "encoders", "prior", "start")
_NETWORKS = ("backbone", "recall", "fusion", "personality")


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(search_spaces.__file__).parent.glob("*.yaml"))}


def parse_overrides(words: Iterable[str]) -> dict[str, Any]:
    overrides = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not (key and equals):
            raise Pa3Error(
                f"{word!r} is not an override; write key=value, as in optim.lr=3e-4, or --data FILE"
            )
        overrides[key] = value if key in ("data", "name") else strict_yaml.parse(value, repr(word))
    return overrides


def load(source: str, overrides: Mapping[str, Any], single: bool = False) -> Sweep | ClassifySweep:
    """An override fixes its setting, even a searched one. `single` drops the search or grid."""
    fields = _read(_find(source, Path()), seen=())
    if single:
        fields |= {"search": None, "grid": None}
    fields = merge(fields, _with_absolute_paths(overrides, Path()))
    if isinstance(start := fields.get("start"), str):
        fields = _continuing(Path(start), fields, merge({}, overrides))
    sweep = spec.parse(fields)
    if single and (sweep.search or sweep.grid):
        raise Pa3Error("one fit has no search or grid; use `pa3 sweep`")
    sweep = _pin(sweep, set(flatten(merge({}, overrides))))
    return sizing.suited(sweep) if isinstance(sweep, Sweep) and sweep.minutes else sweep


def _continuing(start: Path, fields: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    """A bundle keeps its networks, its preparation and its forbidden words."""
    card = Card.load(start)
    earlier = card.recipe.model_dump()
    if clash := overrides.keys() & set(_NETWORKS):
        raise Pa3Error(f"`start` fixes the model, so {clash.pop()} cannot be changed")
    prepare = card.recipe.prepare.model_dump(exclude={"mask", "newest"}) | {
        "after": card.trained_until
    }
    if validate(Recall, fields.get("recall", {})) != card.recipe.recall:
        # The recipe's context was chosen for another kind of model.
        fields = fields | merge(
            {"context": earlier["context"]}, {"context": overrides.get("context", {})}
        )
    fields = merge({"prepare": prepare}, fields) | {key: earlier[key] for key in _NETWORKS}
    added = validate(Decoding, fields.get("decoding", {})).never_say
    return merge(fields, {"decoding.never_say": [*card.recipe.decoding.never_say, *added]})


def _find(source: str, folder: Path) -> Path:
    path = folder / Path(source).expanduser()
    if source in shipped():
        return shipped()[source]
    if not path.is_file():
        raise Pa3Error(f"{source} is no file or shipped recipe; {suggest(path.stem, shipped())}")
    return path.resolve()


def _read(path: Path, seen: tuple[Path, ...]) -> dict[str, Any]:
    if path in seen:
        raise Pa3Error(f"{path} extends itself")
    fields = strict_yaml.parse(read_text(path), str(path))
    if not isinstance(fields, dict):
        raise Pa3Error(f"{path} is not a recipe, a mapping of settings; data goes after --data")
    base = {}
    if parent := fields.pop("extends", None):
        base = _inherited(_read(_find(str(parent), path.parent), (*seen, path)), merge({}, fields))
    name = re.sub(r"\W+", "-", path.stem).strip("-")[:80] or "recipe"
    return merge(base | {"name": name}, _with_absolute_paths(fields, path.parent))


def _inherited(base: dict[str, Any], child: Mapping[str, Any]) -> dict[str, Any]:
    """A child's rows or space replace the parent's search or grid. All else is merged."""
    for kind, heart in (("search", "space"), ("grid", "rows")):
        if isinstance(child.get(kind), dict) and heart in child[kind]:
            return base | {"search": None, "grid": None}
    return base


def _with_absolute_paths(changes: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Workers run in other folders, so paths are fixed where they were written."""
    fields = merge({}, changes)
    if isinstance(fields.get("data"), str):
        fields["data"] = catalog.locate(fields["data"], folder)
    return _locate_files(fields, folder)


def _locate_files(value: Any, folder: Path, key: str = "") -> Any:
    """A file or a model's folder may stand in a recipe, a grid's row or a search's choices."""
    if isinstance(value, dict):
        return {
            k: _locate_files(v, folder, key if k == "choice" else str(k)) for k, v in value.items()
        }
    if isinstance(value, list):
        return [_locate_files(item, folder, key) for item in value]
    if isinstance(value, str) and (key := key.rpartition(".")[2]) in _FILES + _FOLDERS_OR_NAMES:
        path = folder / Path(value).expanduser()
        if key in _FILES or path.is_dir():
            return str(path.resolve())
        return str(registry.locate(value).folder) if key in ("prior", "start") else value
    return value


def _pin(sweep: Sweep | ClassifySweep, keys: set[str]) -> Sweep | ClassifySweep:
    if sweep.grid:
        varied = {"seed"}.union(*map(flatten, sweep.grid.rows.values()))
        if clash := keys & varied:
            raise Pa3Error(f"the grid sets {clash.pop()}, so an override would have no effect")
    if not sweep.search:
        return sweep
    space = {key: value for key, value in sweep.search.space.items() if key not in keys}
    first = [{k: v for k, v in values.items() if k in space} for values in sweep.search.first]
    search = sweep.search.model_copy(update={"space": space, "first": first})
    return sweep.model_copy(update={"search": search})
