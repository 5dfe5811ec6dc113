"""What an audit reports."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, computed_field


class Severity(StrEnum):
    ERROR = "error"  # shown to be wrong
    WARNING = "warning"  # could not be checked, or may be the user's own


class Kind(StrEnum):
    UNREADABLE = "unreadable"
    QUOTE = "quote"
    QUOTE_FROM_NOTES = "quote-from-notes"
    PAGE = "page"
    NUMBER = "number"
    INFERRED = "inferred-as-stated"
    EDITED = "edited-claim"
    CITATION = "citation"
    NAME = "name-and-id"
    RETRACTED = "retracted"
    VERDICT = "verdict"
    NO_FULL_TEXT = "no-full-text"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Issue:
    """A finding before it is given its file."""

    kind: Kind
    severity: Severity
    text: str
    message: str


def error(kind: Kind, text: str, message: str) -> Issue:
    return Issue(kind, Severity.ERROR, text, message)


def warning(kind: Kind, text: str, message: str) -> Issue:
    return Issue(kind, Severity.WARNING, text, message)


class Finding(BaseModel):
    file: str
    line: int | None
    kind: Kind
    severity: Severity
    text: str
    message: str


class AuditReport(BaseModel):
    files: int
    findings: list[Finding]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def errors(self) -> int:
        return sum(finding.severity is Severity.ERROR for finding in self.findings)
