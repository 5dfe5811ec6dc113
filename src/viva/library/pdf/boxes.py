"""Where a stretch of a paper's text is printed."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium

from viva.library.pdf.lines import Line
from viva.library.pdf.opening import open_pdf, read_pdf_bytes
from viva.library.pdf.reader import read_with_lines
from viva.library.pdf.runs import along, upright_page

# Fractions of the font size. Fonts' own figures are no use: those of mathematics fonts span several lines.
_ASCENT = 0.82
_DESCENT = 0.26


@dataclass(frozen=True, slots=True)
class Box:
    """In points, in the page's own coordinates as annotations use them: before any rotation or cropping."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True, slots=True)
class _Part:
    """A line, from one glyph to another. None stands for the line's own end."""

    line: Line
    first: int | None
    last: int | None


class PrintedText:
    """A PDF's text, with the way back from it to the pages."""

    def __init__(self, path: Path) -> None:
        self._path, self._content = path, read_pdf_bytes(path)
        self.document, flow = read_with_lines(path, self._content)
        self._lines = list(flow.starts)
        self._starts = [*flow.starts.values(), len(flow.text)]

    def boxes(self, spans: Iterable[tuple[int, int]]) -> list[Box]:
        """One box for each printed line that these stretches of `document.text` touch."""
        parts = (part for start, end in spans for part in self._parts(start, end))
        return [box for page, group in groupby(parts, lambda part: part.line.page) for box in self._on(page, [*group])]

    def _parts(self, start: int, end: int) -> Iterator[_Part]:
        for number in range(max(0, bisect_right(self._starts, start) - 1), len(self._lines)):
            line, offset = self._lines[number], self._starts[number]
            if offset >= end:
                return
            # A hyphen that was taken out leaves the line longer than its share of the text.
            length = min(len(line.text), self._starts[number + 1] - offset)
            if start < offset + length:
                first = line.indices[start - offset] if start > offset else None
                yield _Part(line, first, line.indices[end - offset - 1] if end < offset + length else None)

    def _on(self, number: int, parts: list[_Part]) -> list[Box]:
        if all(part.first is None and part.last is None for part in parts):
            return [_box(part.line, part.line.left, part.line.right) for part in parts]
        with open_pdf(self._path, self._content) as pdf, upright_page(pdf, number) as (_, text):
            return [_box(part.line, *_ends(text, part)) for part in parts]


def _ends(text: pdfium.PdfTextPage, part: _Part) -> tuple[float, float]:
    def extent(glyph: int) -> tuple[float, float]:
        return along(math.radians(part.line.angle + part.line.turn), *text.get_charbox(glyph, loose=True))

    left = part.line.left if part.first is None else extent(part.first)[0]
    return left, part.line.right if part.last is None else extent(part.last)[1]


def _box(line: Line, left: float, right: float) -> Box:
    low, high = line.baseline - _DESCENT * line.size, line.baseline + _ASCENT * line.size
    if angle := math.radians(line.angle + line.turn):
        (left, right), (low, high) = (along(turn - angle, left, low, right, high) for turn in (0, math.pi / 2))
    return Box(line.page, min(left, right), low, max(left, right), high)
