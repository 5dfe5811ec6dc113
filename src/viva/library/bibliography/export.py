"""Exporting the library's papers as a BibTeX file."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from viva.library.bibliography.keys import cite_keys, note_exported
from viva.library.bibliography.writing import to_bibtex
from viva.library.lookup import find_paper
from viva.workspace.errors import BadInput
from viva.workspace.files import sha256, write_atomic
from viva.workspace.papers import stored_papers
from viva.workspace.root import Workspace


class Export(BaseModel):
    path: Path | None
    keys: dict[str, list[str]]  # by the paper's id
    bibtex: str


def export_bibtex(workspace: Workspace, names: Sequence[str], out: Path | None, force: bool = False) -> Export:
    """The named papers, or all of them. Without `out`, the text is only returned."""
    chosen = [find_paper(workspace, name) for name in names] if names else stored_papers(workspace)
    papers = sorted({stored.paper.id: stored.paper for stored in chosen}.values(), key=lambda paper: paper.id)
    if not papers:
        raise BadInput("The library has no papers to export.", "Add some with `viva add` or `viva scout`.")
    text = to_bibtex(papers)
    if out:
        # Through a link, as manuscripts often share one bibliography.
        out = out.resolve()
        _check_replaceable(out, force)
        write_atomic(out, f"{_heading(text.encode())}\n\n{text}")
    note_exported(workspace, papers)
    return Export(path=out, keys={paper.id: cite_keys(paper) for paper in papers}, bibtex=text)


def _heading(body: bytes) -> str:
    return f"% Written by `viva export bibtex`, which replaces this file unless you edit it. {sha256(body)[:16]}"


def _check_replaceable(path: Path, force: bool) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise BadInput(f"{path} is not a file.", "Give --out a file's name, such as library.bib.")
    content = path.read_bytes().replace(b"\r\n", b"\n")
    heading, _, body = content.partition(b"\n\n")
    if content and not force and heading != _heading(body).encode():
        hint = "Choose another path, or pass --force to replace it."
        raise BadInput(f"{path} was not written by Viva, or has been edited since.", hint)
