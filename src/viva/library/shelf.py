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
from viva.library.identity import identifiers, merged, namesakes_are_one, readable_key, share_an_identifier
from viva.library.near_titles import NearTitles
from viva.workspace.errors import BadInput
from viva.workspace.files import sha256, write_atomic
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
        self._titles = NearTitles(self._holdings)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with FileLock(self._workspace.cache("locks") / "library.lock"), self._holdings.current():
            self._titles.look_again()
            yield

    def named(self, name: str) -> StoredPaper | None:
        """The paper with this identifier, or else with this cite key."""
        return min(self.all_named(name), key=lambda one: canonical(name) not in identifiers(one.paper), default=None)

    def all_named(self, name: str) -> list[StoredPaper]:
        return self._holdings.under(canonical(name))

    def with_pdf(self, pdf: bytes) -> StoredPaper | None:
        candidates = self._holdings.under(pdf_key(len(pdf)))
        return next((stored for stored in candidates if stored.pdf and stored.pdf.read_bytes() == pdf), None)

    def put(self, paper: Paper, pdf: bytes | None = None) -> tuple[StoredPaper, bool]:
        """Store a paper, or complete the one that it repeats. Also says whether it is new."""
        known = (self.with_pdf(pdf) if pdf else None) or self.twin(paper)
        return self.store(paper, known, pdf), known is None

    def store(self, paper: Paper, known: StoredPaper | None, pdf: bytes | None = None) -> StoredPaper:
        """Complete `known` from the paper, or give the paper a place of its own."""
        stored = StoredPaper(merged(known.paper, paper), known.folder) if known else self._place(paper)
        # The record is written last: a folder without one is no paper, and the next try takes it over.
        if pdf and not (known and known.pdf):
            store_pdf(stored, pdf)
        if stored != known:
            stored.save()
            self._titles.note(stored.paper)
        if stored != known or pdf:
            self._holdings.read(stored.folder)
        return stored

    def attach(self, stored: StoredPaper, pdf: bytes) -> None:
        """Keep a PDF as the paper's full text or, if it has another, beside that."""
        if not (main := stored.pdf):
            store_pdf(stored, pdf)
        elif main.read_bytes() != pdf:
            store_pdf(stored, pdf, f"{main.stem}_{sha256(pdf)[:8]}.pdf")
        self._holdings.read(stored.folder)

    def update(self, stored: StoredPaper) -> None:
        """Save a changed record."""
        stored.save()
        self._holdings.read(stored.folder)

    def twin(self, paper: Paper, cite_key: str = "") -> StoredPaper | None:
        """The stored paper that this one repeats. A cite key only settles a choice between several."""
        twins = [one for one in self._under(identifiers(paper)) if share_an_identifier(one.paper, paper)]
        namesakes = [] if twins else self._under({title_key(paper), *self._titles.ids_near(paper)})
        twins += [one for one in namesakes if namesakes_are_one(one.paper, paper)]

        def distance(stored: StoredPaper) -> tuple[bool, ...]:
            has_key = stored.paper.bib is not None and cite_key in stored.paper.bib.keys
            return stored.paper.id != paper.id, not has_key, stored.paper.id != cite_key

        return min(twins, key=distance, default=None)

    def _under(self, keys: set[str]) -> list[StoredPaper]:
        return list({stored.folder: stored for key in sorted(keys) for stored in self._holdings.under(key)}.values())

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


def store_pdf(stored: StoredPaper, pdf: bytes, name: str = "paper.pdf") -> Path:
    path = unshared(stored.folder / "pdf") / name
    write_atomic(path, pdf)
    return path
