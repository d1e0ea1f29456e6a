"""Our packages have common names, which a user's own `models/` or `serve.py` would hide."""

import sys
from importlib import import_module
from pathlib import Path

_PACKAGES = ("corpora", "models", "evaluation", "orchestrator", "search_spaces", "serve")
_ROOT = Path(__file__).parents[1]


def import_own_packages() -> None:
    """Import each from beside `pa3`. Their modules then follow, whatever the import path."""
    sys.path.insert(0, str(_ROOT))
    try:
        for name in _PACKAGES:
            file = getattr(import_module(name), "__file__", None)
            if not file or Path(file).resolve().parent != (_ROOT / name).resolve():
                raise ImportError(f"pa3 needs the module name {name!r}; please rename your own")
    finally:
        sys.path.remove(str(_ROOT))
