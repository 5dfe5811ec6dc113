"""What is to change in one reference, whatever its file's format."""

from collections.abc import Iterable
from typing import NamedTuple

from viva.evidence.references.results import Field, Result, Status
from viva.library.bibliography.writing import split_name
from viva.sources.reference import Person, Reference

MARK = "viva:"


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Correction(NamedTuple):
    """An empty value takes the field out. `remark` says what is wrong, where that was not all put right."""

    reference: Reference
    values: dict[Field, str]
    people: list[Person]
    remark: str

    @property
    def ids(self) -> dict[str, str]:
        """The right id for each wrong one."""
        arxiv = self.reference.arxiv
        written: dict[Field, str | None] = {"doi": self.reference.doi, "arxiv": arxiv and arxiv.id}
        return {old: self.values[field] for field, old in written.items() if old and field in self.values}


def correction(result: Result) -> Correction:
    """With no record of the work that was meant, nothing changes: any other real paper would be a new fabrication."""
    is_wrong, match = result.status in (Status.MISMATCH, Status.NOT_FOUND), result.match
    values: dict[Field, str] = {}
    people: list[Person] = []
    if match and result.status is Status.MISMATCH:
        values = {
            one.field: one.right or "" for one in result.differences if one.right or one.field in ("doi", "arxiv")
        }
        families = match.bib.family_names if match.bib else {}
        people = [split_name(name, families.get(name)) for name in match.authors]
        if any(one.field == "venue" and not one.right for one in result.differences) and match.arxiv_id:
            values["venue"] = f"arXiv preprint arXiv:{match.arxiv_id}"
    is_mended = bool(values) and len(values) == len(result.differences)
    return Correction(result.reference, values, people, remark(result) if is_wrong and not is_mended else "")


def remark(result: Result) -> str:
    return " ".join(f"{MARK} {result.status.replace('_', ' ')}. {' '.join(result.reasons)}".split())


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Of two edits that overlap, the first in the text is made, or else the longer."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.start != edit.end, -edit.end)):
        if edit.start >= done:
            pieces += [text[done : edit.start], edit.text]
            done = edit.end
    return "".join([*pieces, text[done:]])
