"""Reading catalogue files: JSON Lines, shaped like Kaggle's arXiv snapshot or like a list of publications."""

import bz2
import gzip
import io
import json
import logging
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from viva.library.catalogue.works import Work
from viva.library.identity import squash
from viva.sources.arxiv_records import author_names
from viva.workspace.errors import BadInput, describe
from viva.workspace.files import sha256
from viva.workspace.ids import parse_arxiv, parse_doi

logger = logging.getLogger(__name__)

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_FAULTS_SHOWN = 10
_DATE = re.compile(r"\d{4}(-\d\d){0,2}", re.ASCII)


class _Version(BaseModel):
    created: str = ""


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str | None = None
    title: str = Field(min_length=1)
    authors: str | list[str | None] | None = None
    authors_parsed: list[list[str | None]] | None = None
    abstract: str | list[str] | None = Field(None, validation_alias=AliasChoices("abstract", "summary"))
    categories: str | list[str] | None = None
    versions: list[_Version] | None = None
    published: str | None = None
    year: str | None = None
    update_date: str | None = None
    arxiv_id: str | None = None
    doi: str | None = None
    venue: str | None = None
    venue_full: str | None = Field(None, validation_alias=AliasChoices("venue_full", "journal-ref"))
    url: str | None = None
    source: str | None = None
    comments: str | None = Field(None, validation_alias=AliasChoices("comments", "comment"))


class CatalogueFile:
    """Yields a file's works. A faulty line spoils only itself, and is counted in `skipped`."""

    def __init__(self, path: Path, origin: str) -> None:
        self._path, self._origin = path, origin
        self.read = self.skipped = 0

    def __iter__(self) -> Iterator[Work]:
        # As a float, the id 2604.09330 would lose a digit. Pandas writes NaN for a missing value.
        decode = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None, strict=False).decode
        for number, line in enumerate(self._lines(), 1):
            if line.isspace():
                continue
            try:
                work = _work(_Line.model_validate(decode(line.decode().removeprefix("\ufeff"))), self._origin)
            except (ValueError, RecursionError) as error:
                self._skip(number, error)
                continue
            self.read += 1
            yield work
        if self.skipped and not self.read:
            raise BadInput(f"{self._path} holds no records.", "Each line must be a JSON object with a `title`.")
        if self.skipped > _FAULTS_SHOWN:
            logger.warning("Skipped %d lines of %s in all.", self.skipped, self._path)

    def _lines(self) -> Iterator[bytes]:
        suffix = self._path.suffix.lower()
        try:
            if suffix == ".zip":
                yield from _zipped_lines(self._path)
            else:
                with _OPENERS.get(suffix, open)(self._path, "rb") as file:
                    yield from file
        except (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            if isinstance(error, OSError) and error.strerror:
                raise BadInput(f"{self._path} can't be read: {error.strerror}.") from error
            raise BadInput(f"{self._path} is cut off or damaged ({error}).", "Download it again.") from error

    def _skip(self, number: int, error: Exception) -> None:
        self.skipped += 1
        if self.skipped <= _FAULTS_SHOWN:
            cause = describe(error) if isinstance(error, ValidationError) else "not valid JSON in UTF-8"
            logger.warning("Skipped %s, line %d: %s.", self._path, number, cause)


def _zipped_lines(path: Path) -> Iterator[bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [name for name in archive.namelist() if re.search(r"(^|/)[^./][^/]*\.(nd)?jsonl?$", name, re.I)]
        if not members:
            raise BadInput(f"{path} holds no .json or .jsonl file.")
        for name in members:
            with io.BufferedReader(archive.open(name)) as file:  # type: ignore[type-var]
                yield from file


def _work(line: _Line, origin: str) -> Work:
    own = parse_arxiv(line.id) if line.id else None
    arxiv = own or (parse_arxiv(line.arxiv_id) if line.arxiv_id else None)
    title, authors, published = " ".join(line.title.split()), _authors(line), _published(line, arxiv and arxiv.id)
    # arXiv lists the DOIs of errata after the paper's own.
    doi = parse_doi(line.doi) or parse_doi(line.doi.split()[0]) if line.doi else None
    return Work(
        id=line.id or f"work-{sha256(f'{squash(title) or title} {authors} {line.venue} {published[:4]}')[:16]}",
        title=title,
        authors=authors,
        abstract=_joined(line.abstract),
        published=published,
        updated=_date(line.update_date),
        categories=_joined(line.categories).replace(",", " ").split(),
        arxiv_id=arxiv.id if arxiv else None,
        doi=doi,
        venue=line.venue,
        venue_full=line.venue_full and " ".join(line.venue_full.split()),
        url=line.url,
        source=line.source or ("arxiv" if own else None),
        comment=line.comments and " ".join(line.comments.split()),
        origin=origin,
    )


def _authors(line: _Line) -> list[str]:
    if line.authors_parsed:  # family, given, suffix, then affiliations
        return [" ".join(filter(None, [*row[1:2], *row[:1], *row[2:3]])) for row in line.authors_parsed]
    if isinstance(line.authors, list):
        return [name for name in line.authors if name]
    return author_names(line.authors or "")


def _published(line: _Line, arxiv_id: str | None) -> str:
    if line.versions:
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(line.versions[0].created).date().isoformat()
    if given := _date(line.published) or _date(line.year):
        return given
    updated = _date(line.update_date)
    if not arxiv_id:
        return updated
    # `update_date` moves with every change, but an arXiv id holds the month of the first version.
    digits = arxiv_id.rpartition("/")[2]
    month = f"{19 if digits >= '91' else 20}{digits[:2]}-{digits[2:4]}"
    return updated if updated.startswith(month) else month


def _date(text: str | None) -> str:
    return found[0] if text and (found := _DATE.match(text)) else ""


def _joined(value: str | list[str] | None) -> str:
    return " ".join(value) if isinstance(value, list) else value or ""
