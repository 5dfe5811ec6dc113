"""`viva init`: making a folder a workspace that a coding agent can work in."""

import json
import shlex
import sys
from pathlib import Path

from viva.workspace.assets import ASSETS
from viva.workspace.errors import BadInput
from viva.workspace.files import write_atomic
from viva.workspace.root import Workspace
from viva.workspace.settings import FORMAT

ALLOWED = ["Bash(viva *)", "Bash(bin/viva *)", "Edit(runs/*/answers/**)"]

_SETTINGS = f"""\
# Viva's settings. Every key is optional, and an API key never goes here.
format: {FORMAT}
"""
_IGNORED = """\
.viva/
bin/viva
papers/**/pdf/
runs/*/contexts/
runs/*/tasks/
"""


def init(folder: Path | str) -> Workspace:
    """Add what is missing, and overwrite nothing."""
    root = Path(folder).expanduser().resolve()
    if root.exists() and not root.is_dir():
        raise BadInput(f"{root} is a file.", "Name a folder for the workspace.")
    for name, content in _files().items():
        if not (root / name).exists():
            write_atomic(root / name, content)
    if not any((root / "queries").glob("*.y*ml")):
        write_atomic(root / "queries/example.yaml", (ASSETS / "queries/example.yaml").read_bytes())
    if not (launcher := root / "bin/viva").exists():
        # Skills call this, so they work even if the environment that holds Viva is not on the agent's PATH.
        write_atomic(launcher, f'#!/bin/sh\nexec {shlex.quote(Path(sys.executable).as_posix())} -m viva "$@"\n')
        launcher.chmod(0o755)
    return Workspace.open(root)


def _files() -> dict[str, str | bytes]:
    shipped = [*ASSETS.glob("agents/*.md"), *ASSETS.glob("skills/*/SKILL.md")]
    return {
        "viva.yaml": _SETTINGS,
        ".gitignore": _IGNORED,
        ".claude/settings.json": json.dumps({"permissions": {"allow": ALLOWED}}, indent=2) + "\n",
        **{f"{name}/.gitkeep": "" for name in ("papers", "ideas", "seeds")},
        **{f".claude/{path.relative_to(ASSETS).as_posix()}": path.read_bytes() for path in shipped},
    }
