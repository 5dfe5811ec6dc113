"""Cutting a paper into parts that each fit one task."""

from collections.abc import Iterator
from dataclasses import dataclass

from viva.library.pdf.document import Document, Section, SectionKind

CLAIMS = 18  # at some 25 words each, with the headings, notes of about 500 words
MAX_PARTS = 40
_APPENDIX_WEIGHT = 0.15  # an appendix is read in full, but seldom holds what a reader must know


@dataclass(frozen=True)
class Part:
    text: str
    pages: tuple[int, int]
    claims: int  # its share of the digest


def split(document: Document, size: int) -> list[Part]:
    """Whole sections where they fit, in order, without the reference list."""
    own = [section for section in document.sections if section.kind is not SectionKind.REFERENCES]
    groups: list[list[Section]] = []
    for piece in (piece for section in own for piece in _pieces(document, section, size)):
        if not groups or sum(map(_length, [*groups[-1], piece])) > size:
            groups.append([])
        groups[-1].append(piece)
    weights = [sum(map(_weight, group)) for group in groups]
    return [
        Part(
            text="\n".join(document.text[piece.start : piece.end] for piece in group),
            pages=(document.page_at(group[0].start), document.page_at(group[-1].end - 1)),
            claims=max(1, round(CLAIMS * weight / sum(weights))),
        )
        for group, weight in zip(groups, weights, strict=True)
    ]


def _pieces(document: Document, section: Section, size: int) -> Iterator[Section]:
    start = section.start
    while start < section.end:
        end = min(start + size, section.end)
        if end < section.end:
            cuts = (document.text.rfind(mark, start + size // 2, end) for mark in ("\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        yield section.model_copy(update={"start": start, "end": end})
        start = end


def _length(section: Section) -> int:
    return section.end - section.start


def _weight(section: Section) -> float:
    return _length(section) * (_APPENDIX_WEIGHT if section.kind is SectionKind.APPENDIX else 1)
