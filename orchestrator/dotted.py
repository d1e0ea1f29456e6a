"""Nested settings addressed as `optim.lr`."""

from collections.abc import Mapping
from typing import Any

# Keys below these are names in their own right, which may contain dots.
_LEAVES = (
    "search.space",
    "grid.rows",
    "personality.anchors",
    "personality.labels",
    "prepare.aliases",
)


def merge(base: Mapping[str, Any], changes: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return `base` with the changes, which may be nested, dotted or both."""
    merged = dict(base)
    for key, value in changes.items():
        key = str(key)
        if prefix in _LEAVES:
            merged[key] = value
            continue
        key, _, rest = key.partition(".")
        if rest:
            value = {rest: value}
        if isinstance(value, dict):
            old = merged.get(key)
            value = merge(
                old if isinstance(old, dict) else {}, value, f"{prefix}.{key}".lstrip(".")
            )
        merged[key] = value
    return merged


def flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, dict) and f"{prefix}{key}" not in _LEAVES:
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat
