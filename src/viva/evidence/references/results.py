"""What checking a reference comes to."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from viva.sources.reference import Reference
from viva.workspace.papers import Paper

Field = Literal["title", "authors", "year", "venue", "doi", "arxiv"]


class Status(StrEnum):
    VERIFIED = "verified"  # a record agrees with all that was written
    MISMATCH = "mismatch"  # something written is wrong, or the work was retracted or withdrawn
    NOT_FOUND = "not_found"  # a source that should hold the work answered, and does not
    UNCHECKED = "unchecked"  # nothing is known against it, but some or all of it could not be confirmed


class Difference(BaseModel):
    """Authors are joined by commas here. `Result.match` has them as a list."""

    field: Field
    written: str
    right: str | None  # None if what was written is wrong, and nothing is known to go in its place
    source: str


class Result(BaseModel):
    key: str
    status: Status
    reasons: list[str] = []  # why it is not verified
    differences: list[Difference] = []
    notes: list[str] = []  # worth knowing, and no fault
    reference: Reference
    match: Paper | None = None  # the record that it was held against
    source: str | None = None  # whose record that is
