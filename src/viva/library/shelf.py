"""The one place where papers enter the library, so that each is stored once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock
from pydantic import BaseModel

from viva.library.holdings import Holdings, pdf_key, title_key
from viva.library.identity import differ_on_arxiv, merged, names, namesakes_are_one, readable_key
from viva.workspace.errors import BadInput
from viva.workspace.files import write_atomic
from viva.workspace.ids import canonical
from viva.workspace.papers import Paper, StoredPaper, folder_name, new_folder
from viva.workspace.root import Workspace, unshared


class Entry(BaseModel):
    """A paper as a report names it."""

    id: str
    title: str

    @classmethod
    def of(cls, stored: StoredPaper) -> Self:
        return cls(id=stored.paper.id, title=stored.paper.title)


class Shelf:
    """The library's records by name and by title. Use it inside `locked`, which also takes in others' changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._holdings = Holdings(workspace)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with FileLock(self._workspace.cache("locks") / "library.lock"), self._holdings.current():
            yield

    def named(self, name: str) -> StoredPaper | None:
        return next(iter(self._holdings.under(canonical(name))), None)

    def with_pdf(self, pdf: bytes) -> StoredPaper | None:
        candidates = self._holdings.under(pdf_key(len(pdf)))
        return next((stored for stored in candidates if stored.pdf and stored.pdf.read_bytes() == pdf), None)

    def put(self, paper: Paper, pdf: bytes | None = None) -> tuple[StoredPaper, bool]:
        """Store a paper, or complete the one that it repeats. Also says whether it is new."""
        known = (self.with_pdf(pdf) if pdf else None) or self._twin(paper)
        stored = StoredPaper(merged(known.paper, paper), known.folder) if known else self._place(paper)
        # The record is written last: a folder without one is no paper, and the next try takes it over.
        if pdf and not (known and known.pdf):
            store_pdf(stored, pdf)
        if stored != known:
            stored.save()
        if stored != known or pdf:
            self._holdings.read(stored.folder)
        return stored, known is None

    def update(self, stored: StoredPaper) -> None:
        """Save a changed record."""
        stored.save()
        self._holdings.read(stored.folder)

    def _twin(self, paper: Paper) -> StoredPaper | None:
        by_name = [stored for name in sorted(names(paper)) for stored in self._holdings.under(name)]
        twins = [stored for stored in by_name if not differ_on_arxiv(stored.paper, paper)]
        twins += [stored for stored in self._holdings.under(title_key(paper)) if namesakes_are_one(stored.paper, paper)]
        return min(twins, key=lambda stored: stored.paper.id != paper.id, default=None)

    def _place(self, paper: Paper) -> StoredPaper:
        paper_id = paper.arxiv_id or self._free_key(readable_key(paper))
        name = folder_name(paper_id)
        if fault := self._holdings.damage(name):
            raise BadInput(fault)
        paper = paper.model_copy(update={"id": paper_id, "fetched_at": datetime.now(UTC).isoformat(timespec="seconds")})
        return StoredPaper(paper, new_folder(self._workspace, paper))

    def _free_key(self, key: str) -> str:
        keys = (key if number == 1 else f"{key}-{number}" for number in count(1))
        return next(key for key in keys if not self.named(key) and not self._holdings.damage(key))


def store_pdf(stored: StoredPaper, pdf: bytes) -> Path:
    path = unshared(stored.folder / "pdf") / "paper.pdf"
    write_atomic(path, pdf)
    return path


def stamp(path: Path) -> tuple[int, int]:
    """A file's time and size, which change when it does. Zeros if it is gone."""
    try:
        status = path.stat()
    except OSError:
        return 0, 0
    return status.st_mtime_ns, status.st_size
