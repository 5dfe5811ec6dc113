"""Writing the catalogue: importing files, and keeping the index level with the ones that `viva.yaml` lists."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from viva.library.catalogue import keys
from viva.library.catalogue.ledger import MISSING, HeldFile, Ledger, listed, located, stamp
from viva.library.catalogue.lines import CatalogueFile
from viva.library.catalogue.works import Work
from viva.library.disk_index import DiskIndex, Writer
from viva.workspace.editing import set_setting
from viva.workspace.errors import BadInput
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

# Between commits, ids are remembered in memory. This keeps that flat, however large the file.
_RECORDS_A_COMMIT = 100_000
_RECORDS_A_REPORT = 25_000


@dataclass(frozen=True)
class Failure:
    input: str
    reason: str


@dataclass
class Report:
    records: int = 0  # in the whole catalogue
    read: int = 0
    added: int = 0
    skipped: int = 0  # faulty lines
    failed: list[Failure] = field(default_factory=list)


def import_files(workspace: Workspace, paths: Iterable[Path]) -> Report:
    """Index the files and list them in `viva.yaml`. One that can't be read to its end adds nothing."""
    report = Report()
    with taking_in(workspace) as intake:
        given = {_name(workspace, path): path for path in paths}
        before = intake.size
        for name, path in given.items():
            if not path.is_file():
                report.failed.append(Failure(str(path), f"{path} is not a file."))
                continue
            file = intake.read(name)
            report.skipped += file.skipped
            if fault := intake.ledger.files[name].fault:
                report.failed.append(Failure(str(path), fault))
                continue
            report.read += file.read
            if name not in (names := listed(workspace).files):
                set_setting(workspace, "catalogue", [*names, name])
        intake.level()
        report.records, report.added = intake.size, max(intake.size - before, 0)
    return report


@contextmanager
def taking_in(workspace: Workspace) -> Iterator["Intake"]:
    index = DiskIndex(workspace, "catalogue")
    with index.locked() as ledger:
        yield Intake(workspace, index, Ledger.load(ledger))


class Intake:
    def __init__(self, workspace: Workspace, index: DiskIndex, ledger: Ledger) -> None:
        self._workspace, self._index, self.ledger = workspace, index, ledger

    @property
    def size(self) -> int:
        return len(self._index.snapshot())

    def save(self) -> None:
        self._index.save(self.ledger.dump())

    def level(self) -> None:
        """Drop the files that are no longer listed, and read the ones that are new or changed."""
        listing = listed(self._workspace)
        for name in self.ledger.files.keys() - listing.files.keys():
            self._drop(name)
        while unread := self.ledger.unread(listing):
            logger.info("Rebuilding the catalogue from %s, which its index lacks.", unread[0])
            self.read(unread[0])
            listing = listed(self._workspace)
            if self.ledger.files[unread[0]].stamp != listing.files.get(unread[0]):
                break  # it is still being written

    def read(self, name: str) -> CatalogueFile:
        path = located(self._workspace, name)
        held, file = HeldFile(stamp(path)), CatalogueFile(path, name)
        if name in self.ledger.files and self.ledger.files[name].stamp not in ("", held.stamp):
            self._drop(name)
        self.ledger.files[name] = HeldFile()
        self.save()
        try:
            self.put(_reported(file, name))
        except BadInput as error:
            held.fault = str(error)
        self.ledger.files[name] = held
        self.save()
        return file

    def put(self, works: Iterable[Work]) -> None:
        """A work replaces the one with its id, unless that one was updated later."""
        committed = self._index.snapshot()
        pending: dict[str, str] = {}
        with self._index.writing() as writer:
            for work in works:
                key = keys.identity(work)
                if key in pending:
                    if _is_older(work, pending[key]):
                        continue
                    writer.delete(key)
                elif committed.frequency("keys", key) and (records := committed.under(key)):
                    if not self._replaces(work, Work.load(records[0])):
                        continue
                    writer.delete(key)
                _add(writer, work)
                pending[key] = work.updated
                if len(pending) >= _RECORDS_A_COMMIT:
                    writer.commit()
                    committed, pending = self._index.snapshot(), {}

    def _replaces(self, new: Work, old: Work) -> bool:
        replaces = new != old and not _is_older(new, old.updated)
        winner = new.origin if replaces else old.origin
        if new.origin != old.origin and winner not in self.ledger.hiding:
            self.ledger.hiding.append(winner)
            self.save()
        return replaces

    def _drop(self, name: str) -> None:
        self.ledger.files[name] = HeldFile()
        if name in self.ledger.hiding:
            self.ledger.hiding.remove(name)
            for other, held in self.ledger.files.items():
                if stamp(located(self._workspace, other)) == held.stamp != MISSING:
                    held.stamp = ""
        self.save()
        with self._index.writing() as writer:
            writer.delete(keys.origin(name))
        del self.ledger.files[name]
        self.save()


def _is_older(work: Work, other_date: str) -> bool:
    return bool(work.updated) and work.updated < other_date


def _add(writer: Writer, work: Work) -> None:
    texts = {"title": work.title, "authors": " ".join(work.authors), "abstract": work.abstract}
    writer.add(work.dump(), texts, keys.of(work), work.published, work.categories)


def _reported(file: CatalogueFile, name: str) -> Iterator[Work]:
    for work in file:
        yield work
        if file.read % _RECORDS_A_REPORT == 0:
            logger.info("%s: %s records so far.", name, f"{file.read:,}")
    logger.info("%s: %s records read.", name, f"{file.read:,}")


def _name(workspace: Workspace, path: Path) -> str:
    """As `viva.yaml` has it already, or else from the workspace, so that it still holds when that is moved."""
    path = path.resolve()
    known = (name for name in listed(workspace).files if located(workspace, name).resolve() == path)
    return next(known, workspace.relative(path) if path.is_relative_to(workspace.root) else path.as_posix())
