"""The catalogue's JSON Lines files: records of papers that are searched but not followed."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from viva.workspace.errors import describe
from viva.workspace.files import Strings, read_text, sha256
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper

logger = logging.getLogger(__name__)


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    title: str = Field(min_length=1)
    authors: Strings = []
    abstract: str | None = None
    year: str | None = None
    venue: str | None = None


def read_catalogue(path: Path) -> Iterator[Paper]:
    """A file's records. A faulty line is reported, and spoils only itself."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                yield _paper(_Line.model_validate_json(line))
        except ValidationError as error:
            logger.warning("Skipped %s, line %d: %s.", path, number, describe(error))


def _paper(line: _Line) -> Paper:
    arxiv = parse_arxiv(line.id or "")
    return Paper(
        id=line.id or f"work-{sha256(f'{line.title} {line.authors}')[:12]}",
        title=" ".join(line.title.split()),
        authors=line.authors,
        summary=" ".join((line.abstract or "").split()),
        published=line.year or "",
        venue=line.venue,
        arxiv_id=arxiv.id if arxiv else None,
    )
