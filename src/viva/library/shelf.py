"""The one place where papers enter the library, so that each is stored once."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock
from pydantic import BaseModel

from viva.library.identity import differ_on_arxiv, merged, namesakes_are_one, readable_key, squash
from viva.library.lookup import names
from viva.workspace.errors import BadInput
from viva.workspace.files import write_atomic
from viva.workspace.ids import canonical
from viva.workspace.papers import Paper, StoredPaper, folder_name, new_folder, read_paper
from viva.workspace.root import Workspace, unshared

logger = logging.getLogger(__name__)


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
        self._stamps: dict[Path, tuple[int, int]] = {}
        self._papers: dict[Path, StoredPaper] = {}
        self._damaged: dict[str, BadInput] = {}
        self._folders: defaultdict[str, set[Path]] = defaultdict(set)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with FileLock(self._workspace.cache("locks") / "library.lock"):
            self._refresh()
            yield

    def named(self, name: str) -> StoredPaper | None:
        return next(iter(self._under(canonical(name))), None)

    def with_pdf(self, pdf: bytes) -> StoredPaper | None:
        for path in sorted(self._workspace.papers.glob("*/*/pdf/*.[pP][dD][fF]")):
            stored = self._papers.get(path.parents[1])
            if stored and path.is_file() and path.stat().st_size == len(pdf) and path.read_bytes() == pdf:
                return stored
        return None

    def put(self, paper: Paper, pdf: bytes | None = None) -> tuple[StoredPaper, bool]:
        """Store a paper, or complete the one that it repeats. Also says whether it is new."""
        known = (self.with_pdf(pdf) if pdf else None) or self._twin(paper)
        stored = StoredPaper(merged(known.paper, paper), known.folder) if known else self._place(paper)
        # The record is written last: a folder without one is no paper, and the next try takes it over.
        if pdf and not (known and known.pdf):
            store_pdf(stored, pdf)
        if stored != known:
            stored.save()
            self._remember(stored)
        return stored, known is None

    def _twin(self, paper: Paper) -> StoredPaper | None:
        by_name = [stored for name in sorted(names(paper)) for stored in self._under(name)]
        twins = [stored for stored in by_name if not differ_on_arxiv(stored.paper, paper)]
        twins += [stored for stored in self._under(_title_key(paper)) if namesakes_are_one(stored.paper, paper)]
        return min(twins, key=lambda stored: stored.paper.id != paper.id, default=None)

    def _place(self, paper: Paper) -> StoredPaper:
        paper_id = paper.arxiv_id or self._free_key(readable_key(paper))
        name = folder_name(paper_id)
        if name in self._damaged:
            raise self._damaged[name]
        paper = paper.model_copy(update={"id": paper_id, "fetched_at": datetime.now(UTC).isoformat(timespec="seconds")})
        return StoredPaper(paper, new_folder(self._workspace, paper))

    def _free_key(self, key: str) -> str:
        keys = (key if number == 1 else f"{key}-{number}" for number in count(1))
        return next(key for key in keys if not self.named(key) and key not in self._damaged)

    def _under(self, key: str) -> list[StoredPaper]:
        found = (self._papers.get(folder) for folder in sorted(self._folders.get(key, ())))
        return [stored for stored in found if stored and key in _keys(stored.paper)]

    def _remember(self, stored: StoredPaper) -> None:
        self._papers[stored.folder] = stored
        for key in _keys(stored.paper):
            self._folders[key].add(stored.folder)

    def _refresh(self) -> None:
        stamps = {path.parent: stamp(path) for path in self._workspace.papers.glob("*/*/metadata.json")}
        for folder in self._stamps.keys() | stamps.keys():
            if stamps.get(folder) != self._stamps.get(folder):
                self._papers.pop(folder, None)
                self._damaged.pop(folder.name, None)
                # An empty record holds nothing to lose, so a new one may take its place.
                if folder in stamps and stamps[folder][1]:
                    self._read(folder)
        self._stamps = stamps

    def _read(self, folder: Path) -> None:
        try:
            self._remember(read_paper(folder))
        except BadInput as error:
            logger.warning("Skipped a paper. %s", error)
            self._damaged[folder.name] = error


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


def _title_key(paper: Paper) -> str:
    return f"title {squash(paper.title) or paper.title}"


def _keys(paper: Paper) -> set[str]:
    return names(paper) | {_title_key(paper)}
