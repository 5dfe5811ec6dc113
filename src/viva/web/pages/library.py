"""The library, kept in memory: looking through a large one's folders takes far longer than a page may."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from pydantic import BaseModel

from viva.library.disk_index import Snapshot
from viva.library.filters import Filters
from viva.library.holdings import Holding, Holdings
from viva.library.library_index import library_index
from viva.library.search import WEIGHTS, Sources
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
        self._workspace, self._holdings = workspace, Holdings(workspace)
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
        held = self._current(ids).by_id
        return {name: held[name][1] for name in ids if name in held}

    def _stored(self, folder: Path) -> StoredPaper:
        confine(self._workspace, folder / "metadata.json")
        return read_paper(folder)

    def _current(self, wanted: Sequence[str] = ()) -> _View:
        """A large library answers from its last reading, unless that lacks a `wanted` paper."""
        with self._lock:
            if self._reading and self._reading.done():
                self._collect()
            view = self._view
            is_small = view is not None and len(view.listed) <= SMALL
            if not self._reading and (not view or is_small or time.monotonic() - view.read_at > _FRESH_SECONDS):
                self._reading = self._reader.submit(_read, self._workspace, self._holdings, view)
            if not view or is_small or any(name not in view.by_id for name in wanted):
                self._collect()
            assert self._view
            return self._view

    def _collect(self) -> None:
        reading, self._reading = self._reading, None
        if reading:
            self._view = reading.result()


def _found(view: _View, query: str, k: int) -> list[PaperRow]:
    hits = Sources(view.index, [view.index], Filters(), WEIGHTS).best(query, min(k, len(view.listed) + 1))
    return [view.by_id[hit.paper.id][0] for hit in hits if hit.paper.id in view.by_id]


def _read(workspace: Workspace, holdings: Holdings, last: _View | None) -> _View:
    known = last.rows if last else {}
    with holdings.current():
        rows = {one: known.get(one) or _row(workspace, holdings.at(one.folder), one) for one in holdings.all()}
        by_folder = {one.folder: row for one, row in rows.items()}
        for path in workspace.papers.glob("*/*"):
            folder = f"{path.parent.name}/{path.name}"
            if folder not in by_folder and (fault := holdings.damage(path.name)):
                by_folder[folder] = PaperRow(id=path.name, title=path.name, error=fault)
    listed = sorted(by_folder.values(), key=lambda row: (bool(row.error), row.is_digested, row.published), reverse=True)
    by_id = {row.id: (row, workspace.papers / folder) for folder, row in reversed(by_folder.items())}
    index = last.index if last and known.keys() == rows.keys() else library_index(workspace, full_text=False)
    return _View(rows, listed, by_id, index, time.monotonic())


def _row(workspace: Workspace, stored: StoredPaper, holding: Holding) -> PaperRow:
    try:
        confine(workspace, stored.folder / "metadata.json")
    except BadInput as error:
        return PaperRow(id=stored.folder.name, title=stored.folder.name, error=str(error))
    paper = stored.paper
    return PaperRow(
        id=paper.id, title=paper.title, byline=paper.byline, published=paper.published, is_digested=holding.is_digested
    )
