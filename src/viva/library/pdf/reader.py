"""From a PDF file to its reading text."""

import re
from itertools import groupby, pairwise
from pathlib import Path

from viva.library.pdf.document import Document, Section, SectionKind
from viva.library.pdf.flow import Flow, join_lines
from viva.library.pdf.furniture import paper_lines
from viva.library.pdf.headings import find_headings
from viva.library.pdf.legibility import check_legible
from viva.library.pdf.lines import Line, body_size
from viva.library.pdf.opening import open_pdf, read_pdf_bytes
from viva.library.pdf.runs import read_page
from viva.library.pdf.words import name_glyphs
from viva.workspace.files import sha256

_LABEL_FONT = re.compile(r"sans|arial|helvet|calibri|^CMSS|^SFSS", re.IGNORECASE)


def read_pdf(path: Path) -> Document:
    return read_with_lines(path, read_pdf_bytes(path))[0]


def read_with_lines(path: Path, content: bytes) -> tuple[Document, Flow]:
    """The text, and the lines on the pages that it was joined from."""
    with open_pdf(path, content) as pdf:
        pages = [read_page(pdf, number) for number in range(1, len(pdf) + 1)]
    check_legible(path, pages)
    lines = paper_lines(pages)
    name_glyphs(lines)
    headings = find_headings(lines)
    flow = join_lines(lines, headings)
    document = Document(
        sha256=sha256(content),
        text=flow.text,
        page_starts=_page_starts(flow, len(pages)),
        sections=_sections(flow, headings),
        breaks=flow.breaks,
        other_type=_other_type(flow),
    )
    return document, flow


def _other_type(flow: Flow) -> list[tuple[int, int]]:
    lines, size = list(flow.starts), body_size(flow.starts)
    labelling = {font for font in {line.runs[0].font for line in lines} if _LABEL_FONT.search(font)}
    if sum(len(line.text) for line in lines if line.runs[0].font in labelling) > len(flow.text) / 3:
        labelling = set()

    def differs(line: Line) -> bool:
        return abs(line.size - size) > 0.06 * size or line.runs[0].font in labelling

    changes = [(flow.starts[next(group)], other) for other, group in groupby(lines, key=differs)]
    return [(start, end) for (start, other), (end, _) in pairwise([*changes, (len(flow.text), False)]) if other]


def _page_starts(flow: Flow, count: int) -> list[int]:
    """A page with no text starts where the next one does."""
    starts: list[int] = []
    for line, offset in flow.starts.items():
        starts += [offset] * (line.page - len(starts))
    return starts + [len(flow.text)] * (count - len(starts))


def _sections(flow: Flow, headings: dict[Line, SectionKind]) -> list[Section]:
    sections = [Section(title="Front matter", kind=SectionKind.BODY, start=0, end=len(flow.text))]
    for line, kind in headings.items():
        start = sections[-1].end = flow.starts[line]
        title = flow.text[start : start + 300].partition("\n")[0]
        sections.append(Section(title=title, kind=kind, start=start, end=len(flow.text)))
    return sections
