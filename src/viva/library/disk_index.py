"""A keyword index that lives under `.viva/`, with a ledger of what it holds. Many read it, and one writes."""

import json
import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import tantivy
from filelock import FileLock, Timeout

from viva.library.filters import category_keys, span
from viva.library.index import SMALLEST_HEAP, analyzer, normal
from viva.workspace.errors import VivaError
from viva.workspace.files import write_atomic
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

# Raise it when a field, a key or a stored record changes, and every index is built again.
_VERSION = 1
_TEXT_FIELDS = ("title", "authors", "abstract", "notes", "text")
_PATIENCE_SECONDS = 2
_NEGLIGIBLE_SHARE = 0.02


class Damaged(VivaError):
    """The index was found unreadable in mid-use. The next use builds it again."""


class Snapshot:
    """The index as it was when it was opened."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._searcher = _open(folder).searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    @cached_property
    def slots(self) -> int:
        """How many documents BM25 takes there to be."""
        return self.frequency("keys", "any")

    def frequency(self, field: str, term: str) -> int:
        """As BM25 counts: a deleted document is included until its segment is merged."""
        try:
            return self._searcher.doc_freq(field, term)
        except BaseException as error:
            raise _explained(error, self._folder) from None

    def live_frequency(self, field: str, term: str) -> int:
        """Without deleted documents. That is slower, so it is done only where they are enough to matter."""
        frequency = self.frequency(field, term)
        if not frequency or self.slots <= len(self) * (1 + _NEGLIGIBLE_SHARE):
            return frequency
        query = tantivy.Query.term_query(schema(), field, term, index_option="basic")
        return int(self._searcher.search(query, 1).count)  # type: ignore[attr-defined]

    def best(self, query: tantivy.Query, k: int) -> list[tuple[bytes, float]]:
        """Stored records and their scores."""
        if (limit := min(k, len(self))) < 1:
            return []
        try:
            hits = self._searcher.search(query, limit, count=False).hits
            return [(self._searcher.doc(address)["record"][0], score) for score, address in hits]
        except BaseException as error:
            raise _explained(error, self._folder) from None

    def under(self, *keys: str) -> list[bytes]:
        """The records that have any of the keys."""
        counts = {key: count for key in map(normal, keys) if (count := self.frequency("keys", key))}
        query = tantivy.Query.term_set_query(schema(), "keys", list(counts))
        return [record for record, _ in self.best(query, sum(counts.values()))]

    def counts(self, prefix: str) -> dict[str, int]:
        """How many records have each key that starts with `prefix`, by the rest of the key."""
        found = self._searcher.terms_with_prefix("keys", prefix, tantivy.Query.all_query())
        return {key.removeprefix(prefix): count for key, count in found if count}


class Writer:
    """Its changes are seen once `DiskIndex.writing` ends, or after `commit`."""

    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def add(self, record: bytes, texts: Mapping[str, str], keys: Iterable[str], date: str, topics: list[str]) -> None:
        document = tantivy.Document()
        document.add_bytes("record", record)
        filled = [field for field, text in texts.items() if text]
        for field in filled:
            document.add_text(field, normal(texts[field]))
        for key in ("any", *[f"has {field}" for field in filled], *category_keys(*topics), *map(normal, keys)):
            document.add_text("keys", key)
        if days := span(date):
            document.add_unsigned("first_day", days[0])
            document.add_unsigned("last_day", days[1])
        self._writer.add_document(document)

    def delete(self, key: str) -> None:
        self._writer.delete_documents_by_term("keys", normal(key))

    def commit(self) -> None:
        self._writer.commit()


class DiskIndex:
    """Change it only inside `locked`."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._name = name
        self._folder = workspace.cache("search") / f"{name}-{_VERSION}"

    def read(self) -> tuple[Snapshot, dict[str, Any]] | None:
        """The index and its ledger, or nothing if either is missing or damaged."""
        try:
            ledger = json.loads((self._folder / "ledger.json").read_bytes())
            return (self.snapshot(), ledger) if isinstance(ledger, dict) else None
        except (OSError, ValueError, Damaged):
            return None

    def snapshot(self) -> Snapshot:
        files = frozenset(_stamps(self._folder))
        try:
            return _snapshot(self._folder, files)
        except BaseException as error:
            if not _is_tantivy_fault(error):
                raise
            raise Damaged(f"The {self._name}'s index can't be opened ({error}).", "Try again.") from error

    @contextmanager
    def locked(self) -> Iterator[dict[str, Any]]:
        """Gives the ledger. An index that is missing or damaged starts afresh, with an empty one."""
        lock = FileLock(f"{self._folder}.lock")
        try:
            lock.acquire(timeout=_PATIENCE_SECONDS)
        except Timeout:
            logger.info("Waiting for another command, which is writing the %s's index.", self._name)
            lock.acquire()
        try:
            found = self.read()
            yield found[1] if found else self._start_afresh()
        finally:
            lock.release()

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        try:
            # One thread keeps the documents in order, so that ties fall the same way every time.
            writer = _open(self._folder).writer(SMALLEST_HEAP * 8, num_threads=1)
            try:
                yield Writer(writer)
                writer.commit()
            finally:
                writer.wait_merging_threads()
        except ValueError as error:
            hint = f"If the disk is not full, delete {self._folder} to have it built again."
            raise VivaError(f"The {self._name}'s index can't be written ({error}).", hint) from error

    def save(self, ledger: Mapping[str, Any]) -> None:
        write_atomic(self._folder / "ledger.json", json.dumps(ledger))

    def _start_afresh(self) -> dict[str, Any]:
        if self._folder.exists():
            logger.warning("The %s's index is damaged, and will be rebuilt.", self._name)
            shutil.rmtree(self._folder)
        self._folder.mkdir()
        tantivy.Index(schema(), str(self._folder))
        self.save({})
        return {}


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field("record", stored=True)
    builder.add_text_field("keys", tokenizer_name="raw", index_option="basic")
    for field in _TEXT_FIELDS:
        builder.add_text_field(field, tokenizer_name="stems", index_option="freq")
    for field in ("first_day", "last_day"):
        builder.add_unsigned_field(field, fast=True)
    return builder.build()


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    index.register_tokenizer("stems", analyzer())
    return index


@lru_cache(maxsize=4)
def _snapshot(folder: Path, _files: frozenset[tuple[str, int, int]]) -> Snapshot:
    """Opening costs more than a query, so it is done again only when one of the files has changed."""
    return Snapshot(folder)


def _stamps(folder: Path) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                if not entry.name.startswith("."):
                    yield entry.name, entry.stat().st_mtime_ns, entry.stat().st_size
            except FileNotFoundError:  # a writer has just merged it away
                continue


def _is_tantivy_fault(error: BaseException) -> bool:
    # A panic in Rust arrives as a BaseException whose class can't be imported.
    return isinstance(error, ValueError) or type(error).__name__ == "PanicException"


def _explained(error: BaseException, folder: Path) -> BaseException:
    if not _is_tantivy_fault(error):
        return error
    (folder / "ledger.json").unlink(missing_ok=True)
    return Damaged(f"The index in {folder} is damaged ({error}).", "Try again, and it will be rebuilt.")
