"""A paper's reading text, and where its pages and sections lie in it."""

from bisect import bisect_right
from enum import StrEnum

from pydantic import BaseModel


class SectionKind(StrEnum):
    BODY = "body"
    REFERENCES = "references"
    APPENDIX = "appendix"


class Section(BaseModel):
    title: str
    kind: SectionKind
    start: int
    end: int


class Document(BaseModel):
    """`sections` tile `text` in order. `breaks` are the offsets where a page, column, float or footnote cuts it.

    `other_type` are the stretches that are not set like the running text, such as a figure's labels.
    """

    sha256: str
    text: str
    page_starts: list[int]
    sections: list[Section]
    breaks: list[int]
    other_type: list[tuple[int, int]] = []

    def page_at(self, offset: int) -> int:
        """The PDF page, counted from 1, that holds this offset of `text`."""
        return max(1, bisect_right(self.page_starts, offset))
