"""Adding PDFs, folders of PDFs, arXiv ids and DOIs to the library."""

import logging
import os
from pathlib import Path

from pydantic import BaseModel

from viva.library.identify import Identifier
from viva.library.pdf.opening import read_pdf_bytes
from viva.library.shelf import Entry, Shelf
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.ids import ArxivId, parse_arxiv, parse_doi
from viva.workspace.papers import StoredPaper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class Failure(BaseModel):
    input: str
    reason: str


class AddReport(BaseModel):
    added: list[Entry] = []
    existing: list[Entry] = []
    failed: list[Failure] = []


def add(workspace: Workspace, inputs: list[str]) -> AddReport:
    """Add each input in turn. One that fails costs only itself."""
    shelf, report = Shelf(workspace), AddReport()
    identifier = Identifier(workspace, shelf)
    for item in (item for given in inputs for item in _expand(given)):
        try:
            stored, is_new = _add_one(shelf, identifier, item)
        except VivaError as error:
            report.failed.append(Failure(input=item, reason=str(error)))
        else:
            logger.info("%s %s: %s", "Added" if is_new else "Already had", stored.paper.id, stored.paper.title)
            (report.added if is_new else report.existing).append(Entry.of(stored))
    return report


def _expand(given: str) -> list[str]:
    """A folder's PDFs at any depth, without hidden ones such as the `._` files of macOS. Else the input itself."""
    folder = _on_disk(given)
    if folder is None or not folder.is_dir():
        return [given]
    found = (path for path in sorted(folder.rglob("*.[pP][dD][fF]")) if not path.is_dir())
    shown = [path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts)]
    return [str(path) for path in shown] or [given]


def _on_disk(given: str) -> Path | None:
    # Unlike Path's methods, these take any text: an empty one, an overlong one, an unknown `~user`.
    path = os.path.expanduser(given)  # noqa: PTH111
    return Path(path) if os.path.exists(path) else None  # noqa: PTH110


def _add_one(shelf: Shelf, identifier: Identifier, item: str) -> tuple[StoredPaper, bool]:
    path = _on_disk(item)
    if path and not path.is_dir():
        return _add_pdf(shelf, identifier, path)
    if name := parse_arxiv(item) or parse_doi(item):
        return _add_named(shelf, identifier, name)
    if path:
        raise BadInput(f"{path} holds no PDF.")
    hint = "Give a PDF, a folder, a DOI, or an arXiv id or link such as 2501.01234."
    raise BadInput(f"`{item}` is no file, folder, arXiv id or DOI.", hint)


def _add_pdf(shelf: Shelf, identifier: Identifier, path: Path) -> tuple[StoredPaper, bool]:
    content = read_pdf_bytes(path)
    paper = identifier.pdf(path, content)
    with shelf.locked():
        return shelf.put(paper, content)


def _add_named(shelf: Shelf, identifier: Identifier, name: ArxivId | str) -> tuple[StoredPaper, bool]:
    with shelf.locked():
        if stored := shelf.named(str(name)):
            return stored, False
    paper = identifier.record(name)
    if paper is None or not paper.title:
        service = "arXiv" if isinstance(name, ArxivId) else "Crossref"
        raise BadInput(f"{service} has no paper {name}.", "Check it for a slip, or add the PDF.")
    with shelf.locked():
        return shelf.put(paper)
