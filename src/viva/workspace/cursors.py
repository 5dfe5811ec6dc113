"""`queries/cursors.json`: how far the scout has read."""

import logging
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from viva.workspace.errors import BadInput
from viva.workspace.files import read_json, write_atomic, write_json
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class Cursor(BaseModel):
    since: date  # matches submitted on this day or later are listed again
    query: str = ""  # a hash of the query and filters, once their newest matches have been listed
    seen: list[str] = []  # the matches since then that need nothing more: stored, or left by a first run
    unreadable: list[str] = []  # entries that were reported once, and are stored if they come whole later


class Cursors(BaseModel):
    groups: dict[str, Cursor]
    versions_checked_to: str = ""  # a folder under `papers/`
    was_damaged: bool | None = None  # if so, a group without a cursor may have had one


def read_cursors(workspace: Workspace) -> Cursors:
    """A damaged file, such as one with a merge conflict, is put aside."""
    path = _path(workspace)
    try:
        return read_json(path, Cursors) if path.exists() else Cursors(groups={})
    except BadInput as error:
        aside = path.with_suffix(".damaged")
        write_atomic(aside, path.read_bytes())
        cursors = Cursors(groups={}, was_damaged=True)
        write_cursors(workspace, cursors)
        logger.warning("%s It is kept as %s. Each group goes on from its newest paper.", error.message, aside.name)
        return cursors


def write_cursors(workspace: Workspace, cursors: Cursors) -> None:
    write_json(_path(workspace), cursors)


def _path(workspace: Workspace) -> Path:
    return workspace.queries / "cursors.json"
