"""Which code produced a result."""

import json
import shutil
import subprocess
from importlib.metadata import distribution
from pathlib import Path

_ROOT = Path(__file__).parents[1]


def code_version() -> str:
    """The release, with the commit if pa3 runs from a checkout or was installed from git."""
    package = distribution("pa3")
    if (_ROOT / ".git").exists() and shutil.which("git"):
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
        commit = subprocess.run(describe, cwd=_ROOT, capture_output=True, text=True).stdout.strip()
    else:
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        commit = origin.get("vcs_info", {}).get("commit_id", "")[:12]
    return f"{package.version}+{commit}" if commit else package.version
