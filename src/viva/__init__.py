"""Viva: a research workspace of plain files, where models propose and code decides.

These names are the Python API. They are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from viva.library.add import add
    from viva.library.scout import scout
    from viva.library.search import search
    from viva.workspace.errors import BadInput, VivaError
    from viva.workspace.root import Workspace
    from viva.workspace.scaffold import init

__all__ = ["BadInput", "VivaError", "Workspace", "add", "init", "scout", "search"]

_HOMES = {
    "BadInput": "workspace.errors",
    "VivaError": "workspace.errors",
    "Workspace": "workspace.root",
    "add": "library.add",
    "init": "workspace.scaffold",
    "scout": "library.scout",
    "search": "library.search",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'viva' has no attribute {name!r}")
    return getattr(import_module(f"viva.{_HOMES[name]}"), name)
