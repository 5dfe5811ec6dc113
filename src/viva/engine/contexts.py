"""Prompts and papers' text, kept apart from the log by hash and ignored by git, since they may not be passed on."""

from pathlib import Path

from viva.workspace.files import sha256, write_atomic
from viva.workspace.root import unshared


def store_context(run_folder: Path, text: str) -> str:
    name = sha256(text)
    if load_context(run_folder, name) is None:
        write_atomic(unshared(run_folder / "contexts") / name, text)
    return name


def load_context(run_folder: Path, name: str) -> str | None:
    """None if it is missing, as in a clone of the workspace, or damaged."""
    path = run_folder / "contexts" / name
    content = path.read_bytes() if name.isalnum() and path.is_file() else b""
    return content.decode() if sha256(content) == name else None
