"""Keeping what is served inside the workspace."""

import os
from pathlib import Path

from viva.workspace.errors import BadInput
from viva.workspace.root import Workspace


def confine(workspace: Workspace, *paths: Path) -> None:
    """A pulled workspace can hold a link to any file of this machine."""
    for path in paths:
        if not Path(os.path.realpath(path)).is_relative_to(workspace.root):
            raise BadInput(
                f"{workspace.relative(path)} is a link out of the workspace.", "Put the file itself in its place."
            )
