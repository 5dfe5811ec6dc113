"""Adding PDFs, folders of PDFs, links, arXiv ids, DOIs and bibliographies to the library."""

import logging
import os
import re
from pathlib import Path

from pydantic import BaseModel

from viva.library.bibliography.importing import Importer
from viva.library.bibliography.reading import read_bibliography, whereabouts
from viva.library.fulltext import as_file, download
from viva.library.identify import Identifier
from viva.library.pdf.opening import read_pdf_bytes
from viva.library.shelf import Entry, Shelf
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.ids import ArxivId, parse_arxiv, parse_doi, parse_short_doi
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

    def note(self, stored: StoredPaper, is_new: bool) -> None:
        (self.added if is_new else self.existing).append(Entry.of(stored))

    def fail(self, item: str, reason: str) -> None:
        self.failed.append(Failure(input=item, reason=reason if item in reason else f"{item}: {reason}"))


def add(workspace: Workspace, inputs: list[str]) -> AddReport:
    """Add each input in turn. One that fails costs only itself."""
    shelf, report = Shelf(workspace), AddReport()
    items = [item for given in inputs for item in _expand(given)]
    identifier = Identifier(workspace, shelf, _lacking_arxiv_ids(shelf, items))
    for item in items:
        try:
            if (path := _on_disk(item)) and _is_bibliography(path):
                _import(workspace, shelf, path, report)
                continue
            stored, is_new = _add_one(workspace, shelf, identifier, item)
        except VivaError as error:
            report.fail(item, str(error))
        else:
            logger.info("%s %s: %s", "Added" if is_new else "Already had", stored.paper.id, stored.paper.title)
            report.note(stored, is_new)
    return report


def _lacking_arxiv_ids(shelf: Shelf, items: list[str]) -> list[ArxivId]:
    ids = [name for item in items if (name := parse_arxiv(item)) and not _on_disk(item)]
    if not ids:
        return []
    with shelf.locked():
        return [name for name in ids if not shelf.named(name.id)]


def _is_bibliography(path: Path) -> bool:
    """Any file that is no PDF by its name or its first bytes is tried as one."""
    if path.suffix.lower() == ".pdf" or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head = file.read(1024)
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.") from error
    if b"%PDF-" in head:
        return False
    if b"\0" in head and path.suffix.lower() not in (".bib", ".ris", ".json", ".txt"):
        raise BadInput(f"{path} is neither a PDF nor a bibliography.", "Give a PDF, or BibTeX, RIS or CSL-JSON.")
    return True


def _import(workspace: Workspace, shelf: Shelf, path: Path, report: AddReport) -> None:
    references, unreadable = read_bibliography(path)
    logger.info("Importing %s. Entries: %d.", path, len(references) + len(unreadable))
    for entry in unreadable:
        report.fail(whereabouts(path, entry), f"{entry.reason}. Mend it, and add the file again.")
    with shelf.locked():
        importer = Importer(workspace, shelf, path)
        for reference in references:
            try:
                report.note(*importer.put(reference))
            except VivaError as error:
                report.fail(whereabouts(path, reference), str(error))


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


def _add_one(workspace: Workspace, shelf: Shelf, identifier: Identifier, item: str) -> tuple[StoredPaper, bool]:
    path = _on_disk(item)
    if path and not path.is_dir():
        return _add_pdf(shelf, identifier, path)
    if name := parse_arxiv(item) or parse_doi(item) or parse_short_doi(item):
        return _add_named(shelf, identifier, name)
    if path:
        raise BadInput(f"{path} holds no PDF.")
    if re.match(r"(?i)https?://", url := item.strip()):
        with as_file(workspace, download(workspace, url), url) as file:
            return _add_pdf(shelf, identifier, file, url)
    hint = "Give a PDF or its URL, a folder, a bibliography, a DOI, or an arXiv id or link such as 2501.01234."
    raise BadInput(f"`{item}` is no file, folder, URL, arXiv id or DOI.", hint)


def _add_pdf(shelf: Shelf, identifier: Identifier, path: Path, url: str | None = None) -> tuple[StoredPaper, bool]:
    content = read_pdf_bytes(path)
    paper = identifier.pdf(path, content)
    paper.pdf_url = paper.pdf_url or url
    with shelf.locked():
        return shelf.put(paper, content)


def _add_named(shelf: Shelf, identifier: Identifier, name: ArxivId | str) -> tuple[StoredPaper, bool]:
    with shelf.locked():
        if stored := shelf.named(str(name)):
            return stored, False
    paper = identifier.record(name)
    if paper is None:
        raise identifier.absence(name)
    with shelf.locked():
        return shelf.put(paper)
