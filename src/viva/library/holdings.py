"""A cache of what `papers/` holds, so that no command has to read every record. The files stay the truth."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock

from viva.library.identity import names, squash
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.papers import Paper, StoredPaper, read_paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS papers (
    folder PRIMARY KEY, name, stamp, id, fetched_at, is_digested, is_added, record, fault
);
CREATE TABLE IF NOT EXISTS keys (key, folder);
CREATE INDEX IF NOT EXISTS by_name ON papers (name);
CREATE INDEX IF NOT EXISTS listing ON papers (folder, stamp, id, fetched_at, is_digested, is_added, fault);
CREATE INDEX IF NOT EXISTS by_key ON keys (key);
CREATE INDEX IF NOT EXISTS by_folder ON keys (folder);
"""


class Holding(NamedTuple):
    folder: str  # under `papers/`, such as `2025-01/2501.01234`
    stamp: str  # changes when the record, the notes or a PDF does
    id: str
    fetched_at: str
    is_digested: bool
    is_added: bool  # by the user, and not by the scout


class Holdings:
    """Use it inside `current`, which takes in whatever was edited, added or pulled since the last look."""

    _db: sqlite3.Connection

    def __init__(self, workspace: Workspace) -> None:
        self._papers = workspace.papers
        self._path = workspace.cache("library") / "holdings-2.sqlite"
        self._reported: set[str] = set()

    @contextmanager
    def current(self) -> Iterator[Self]:
        with FileLock(f"{self._path}.lock"):
            try:
                with self._refreshed():
                    yield self
            except sqlite3.Error as error:
                self._path.unlink(missing_ok=True)
                raise VivaError(f"The library's cache failed ({error}), and was cleared.", "Try again.") from error

    def all(self) -> list[Holding]:
        rows = self._db.execute(f"SELECT {', '.join(Holding._fields)} FROM papers WHERE id NOT NULL")
        return sorted(map(Holding._make, rows))

    def at(self, folder: str) -> StoredPaper:
        (record,) = self._db.execute("SELECT record FROM papers WHERE folder = ?", [folder]).fetchone()
        return StoredPaper(Paper.model_validate_json(record), self._papers / folder)

    def under(self, key: str) -> list[StoredPaper]:
        """The papers with this canonical name, `title_key` or `pdf_key`."""
        rows = self._db.execute("SELECT folder FROM keys WHERE key = ? ORDER BY folder", [key.encode(errors="replace")])
        return [self.at(folder) for (folder,) in rows.fetchall()]

    def damage(self, name: str) -> str | None:
        """Why the record in a folder of this name can't be read, if there is such a folder."""
        row = self._db.execute("SELECT fault FROM papers WHERE name = ? AND fault NOT NULL", [name]).fetchone()
        return row[0] if row else None

    def read(self, path: Path) -> None:
        """Take in one paper's folder as it is now."""
        folder, stamp = path.relative_to(self._papers).as_posix(), _stamp(str(path))
        self._forget(folder)
        try:
            stored = read_paper(path)
        except BadInput as error:
            self._db.execute(
                "INSERT INTO papers (folder, name, stamp, fault) VALUES (?, ?, ?, ?)",
                [folder, path.name, stamp, str(error)],
            )
            return
        paper, pdf = stored.paper, stored.pdf
        row = [folder, path.name, stamp, paper.id, paper.fetched_at or "", (path / "notes.md").exists()]
        row += [bool(paper.fetched_at) and not paper.matched_groups, paper.model_dump_json()]
        self._db.execute("INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", row)
        keys = names(paper) | {title_key(paper)} | ({pdf_key(pdf.stat().st_size)} if pdf and pdf.is_file() else set())
        self._db.executemany("INSERT INTO keys VALUES (?, ?)", [(key.encode(), folder) for key in keys])

    @contextmanager
    def _refreshed(self) -> Iterator[None]:
        try:
            known = self._open()
        except sqlite3.DatabaseError:
            self._db.close()
            self._path.unlink()
            known = self._open()
        with closing(self._db), self._db:
            stamps = dict(_scan(self._papers))
            for folder in known.keys() - stamps.keys():
                self._forget(folder)
            for folder, stamp in stamps.items():
                if known.get(folder) != stamp:
                    self.read(self._papers / folder)
            self._db.commit()
            self._report_damage()
            yield

    def _open(self) -> dict[str, str]:
        self._db = sqlite3.connect(self._path)
        self._db.executescript(_SCHEMA)
        return dict(self._db.execute("SELECT folder, stamp FROM papers"))

    def _report_damage(self) -> None:
        for (fault,) in self._db.execute("SELECT fault FROM papers INDEXED BY listing WHERE fault NOT NULL"):
            if fault not in self._reported:
                self._reported.add(fault)
                logger.warning("Skipped a paper. %s", fault)

    def _forget(self, folder: str) -> None:
        for table in ("papers", "keys"):
            self._db.execute(f"DELETE FROM {table} WHERE folder = ?", [folder])


def title_key(paper: Paper) -> str:
    return f"title {squash(paper.title) or paper.title}"


def pdf_key(size: int) -> str:
    return f"pdf {size}"


# The scan is most of what a warm command costs, so it uses `os` directly: pathlib takes several times as long.
def _scan(papers: Path) -> Iterator[tuple[str, str]]:
    for month in _entries(str(papers)):
        for folder in _entries(month.path):
            if stamp := _stamp(folder.path):
                yield f"{month.name}/{folder.name}", stamp


def _stamp(folder: str) -> str:
    """Empty if there is no record. An empty record holds nothing to lose, so it counts as none."""
    entries = {entry.name: entry for entry in _entries(folder)}
    pdfs = _entries(entries["pdf"].path) if "pdf" in entries else []
    try:
        if "metadata.json" not in entries or not entries["metadata.json"].stat().st_size:
            return ""
        files = [entries[name] for name in ("metadata.json", "notes.md") if name in entries] + pdfs
        return " ".join(sorted(f"{file.name}:{file.stat().st_mtime_ns}:{file.stat().st_size}" for file in files))
    except OSError:
        return ""


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not entry.name.startswith(".")]
    except OSError:
        return []
