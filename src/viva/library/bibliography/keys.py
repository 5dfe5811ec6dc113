"""Cite keys. A paper is cited by the keys that the user brought, or else by its id. A key never changes hands."""

import re

from filelock import FileLock

from viva.workspace.files import read_text, write_atomic
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

_FORBIDDEN = re.compile(r'[\s,{}%#\\~"\x00-\x1f]')
_EXPORTED = "exported.txt"


def is_citable(key: str) -> bool:
    return not _FORBIDDEN.search(key)


def brought_keys(paper: Paper) -> list[str]:
    return paper.bib.keys if paper.bib else []


def cite_keys(paper: Paper) -> list[str]:
    return [_FORBIDDEN.sub("_", key) for key in brought_keys(paper) or [paper.id]]


def exported_ids(workspace: Workspace) -> set[str]:
    """The ids that have gone out as keys. A manuscript may cite them, so they stay keys when the user brings others."""
    path = workspace.papers / _EXPORTED
    return set(read_text(path).splitlines()) if path.exists() else set()


def note_exported(workspace: Workspace, papers: list[Paper]) -> None:
    with FileLock(workspace.cache("locks") / "exported.lock"):
        known = exported_ids(workspace)
        if fresh := {paper.id for paper in papers if not brought_keys(paper)} - known:
            write_atomic(workspace.papers / _EXPORTED, "".join(f"{name}\n" for name in sorted(known | fresh)))
