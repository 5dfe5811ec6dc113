"""The library, kept in memory: looking through a large one's folders takes far longer than a page may."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from pydantic import BaseModel

from viva.library.disk_index import Snapshot
from viva.library.filters import Filters
from viva.library.holdings import Holding, Holdings
from viva.library.library_index import library_index
from viva.library.search import _WEIGHTS, _Sources
from viva.web.pages.confined import confine
from viva.workspace.errors import BadInput
from viva.workspace.papers import StoredPaper, read_paper
from viva.workspace.root import Workspace

PAGE_SIZE = 25
SMALL = 200  # papers; so few are looked through on every request
_FRESH_SECONDS = 5


class PaperRow(BaseModel):
    id: str
    title: str
    byline: str = ""
    published: str = ""
    is_digested: bool = False
    error: str | None = None


class LibraryPage(BaseModel):
    papers: list[PaperRow]
    held: int
    page: int
    has_more: bool


@dataclass(frozen=True)
class _View:
    rows: dict[Holding, PaperRow]
    listed: list[PaperRow]  # the damaged, the digested and the others, each newest first
    by_id: dict[str, tuple[PaperRow, Path]]
    index: Snapshot
    read_at: float


class Library:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._reader, self._lock = ThreadPoolExecutor(1), Lock()
        self._reading: Future[_View] | None = None
        self._view: _View | None = None

    def page(self, query: str, number: int) -> LibraryPage:
        view, end = self._current(), number * PAGE_SIZE
        rows = _found(view, query, end + 1) if query.strip() else view.listed
        return LibraryPage(
            papers=rows[end - PAGE_SIZE : end], held=len(view.listed), page=number, has_more=len(rows) > end
        )

    def papers(self, ids: list[str]) -> dict[str, StoredPaper]:
        """Those that are held and can be read, as their files are now."""
        found = {}
        for name, folder in self._folders(ids).items():
            try:
                found[name] = self._stored(folder)
            except BadInput:
                continue
        return found

    def paper(self, name: str) -> StoredPaper:
        if folder := self._folders([name]).get(name):
            return self._stored(folder)
        raise BadInput(f"The library has no paper `{name}`.", "Add it with `viva add`.")

    def _folders(self, ids: list[str]) -> dict[str, Path]:
        held = self._current().by_id
        return {name: held[name][1] for name in ids if name in held}

    def _stored(self, folder: Path) -> StoredPaper:
        confine(self._workspace, folder / "metadata.json")
        return read_paper(folder)

    def _current(self) -> _View:
        with self._lock:
            view = self._view
            must_wait = view is None or len(view.listed) <= SMALL
            is_due = view is None or must_wait or time.monotonic() - view.read_at > _FRESH_SECONDS
            if is_due and not self._reading:
                self._reading = self._reader.submit(_read, self._workspace, view.rows if view else {})
            if (reading := self._reading) and (must_wait or reading.done()):
                self._reading = None
                self._view = reading.result()
            assert self._view
            return self._view


def _found(view: _View, query: str, k: int) -> list[PaperRow]:
    hits = _Sources(view.index, [view.index], Filters(), _WEIGHTS).best(query, min(k, len(view.listed) + 1))
    return [view.by_id[hit.paper.id][0] for hit in hits if hit.paper.id in view.by_id]


def _read(workspace: Workspace, known: dict[Holding, PaperRow]) -> _View:
    with Holdings(workspace).current() as holdings:
        rows = {one: known.get(one) or _row(workspace, holdings.at(one.folder), one) for one in holdings.all()}
        by_folder = {one.folder: row for one, row in rows.items()}
        for path in workspace.papers.glob("*/*"):
            folder = f"{path.parent.name}/{path.name}"
            if folder not in by_folder and (fault := holdings.damage(path.name)):
                by_folder[folder] = PaperRow(id=path.name, title=path.name, error=fault)
    listed = sorted(by_folder.values(), key=lambda row: (bool(row.error), row.is_digested, row.published), reverse=True)
    by_id = {row.id: (row, workspace.papers / folder) for folder, row in reversed(by_folder.items())}
    return _View(rows, listed, by_id, library_index(workspace, full_text=False), time.monotonic())


def _row(workspace: Workspace, stored: StoredPaper, holding: Holding) -> PaperRow:
    try:
        confine(workspace, stored.folder / "metadata.json")
    except BadInput as error:
        return PaperRow(id=stored.folder.name, title=stored.folder.name, error=str(error))
    paper = stored.paper
    return PaperRow(
        id=paper.id, title=paper.title, byline=paper.byline, published=paper.published, is_digested=holding.is_digested
    )
