"""Train, compare and serve models that reply as a given person."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pa3.api import Pa3Error, fit, load

__all__ = ["Pa3Error", "fit", "load"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'pa3' has no attribute {name!r}")
    from pa3.import_path import import_own_packages

    import_own_packages()
    from pa3 import api

    return getattr(api, name)
