"""A paper's record, and its folder under `papers/`."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from viva.workspace.errors import BadInput
from viva.workspace.files import Strings, read_json, write_json
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class BibRecord(BaseModel):
    """What citing a paper takes, beyond the rest of its record."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    keys: Strings = []  # the user's cite keys
    type: str = "misc"  # one of BibTeX's entry types
    fields: dict[str, str] = {}  # by their BibTeX names, such as `volume` and `pages`, as plain text
    family_names: dict[str, str] = {}  # of the authors whose family name is not their last word
    more_authors: bool = False


class Paper(BaseModel):
    """`metadata.json`, and what a service says of a work. Keys that Viva doesn't know are kept."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: str
    title: str
    authors: Strings = []
    summary: str = ""
    published: str = ""  # ISO 8601, as much as is known: `2025`, `2025-03` or a full time
    updated: str | None = None
    venue: str | None = None
    arxiv_id: str | None = None
    version: str | None = None  # the whole versioned id, as Dr. Heidi writes it
    comment: str | None = None  # the authors' note on arXiv
    withdrawn: bool | None = None
    retracted: bool | None = None
    doi: str | None = None
    aliases: Strings = []
    bib: BibRecord | None = None
    primary_category: str | None = None
    categories: Strings = []
    abs_url: str | None = None
    pdf_url: str | None = None
    matched_groups: Strings = []
    fetched_at: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}
        return {"id": known["arxiv_id"]} | known if "arxiv_id" in known else known

    @property
    def year(self) -> int | None:
        return int(self.published[:4]) if re.match(r"\d{4}", self.published) else None

    @property
    def is_preprint(self) -> bool:
        return bool(self.arxiv_id) and not self.venue

    @property
    def byline(self) -> str:
        """Such as `Ada Lovelace et al., 1843, preprint`."""
        names = " and ".join(self.authors) if len(self.authors) <= 2 else f"{self.authors[0]} et al."
        parts = [names, str(self.year or ""), "preprint" if self.is_preprint else self.venue]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class StoredPaper:
    paper: Paper
    folder: Path

    @property
    def pdf(self) -> Path | None:
        """The full text: `paper.pdf`, or else a PDF that the user put beside it."""
        found = sorted((self.folder / "pdf").glob("*.[pP][dD][fF]"), key=lambda path: (path.stem != "paper", path))
        return found[0] if found else None

    def save(self) -> None:
        write_json(self.folder / "metadata.json", self.paper)


def folder_name(paper_id: str) -> str:
    """A path-safe form of an id: `hep-th/9901001` has a slash."""
    return re.sub(r"^\.|\.$|[^A-Za-z0-9._-]", "_", paper_id)


def new_folder(workspace: Workspace, paper: Paper) -> Path:
    date = re.match(r"(\d{4})(?:-(\d{2}))?", paper.published)
    month = f"{date[1]}-{date[2] or '00'}" if date else "undated"
    return workspace.papers / month / folder_name(paper.id)


def read_paper(folder: Path) -> StoredPaper:
    return StoredPaper(read_json(folder / "metadata.json", Paper), folder)


def stored_papers(workspace: Workspace, having: str = "metadata.json") -> Iterator[StoredPaper]:
    """The papers whose folder holds the file `having`. A damaged record is reported, and spoils only itself."""
    for path in sorted(workspace.papers.glob(f"*/*/{having}")):
        try:
            yield read_paper(path.parent)
        except BadInput as error:
            logger.warning("Skipped a paper. %s", error)
