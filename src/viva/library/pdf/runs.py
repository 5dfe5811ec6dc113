"""A page as runs: stretches of one line in one font. pdfium is asked about each run, not about each character."""

import math
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, create_string_buffer
from dataclasses import dataclass

import pypdfium2 as pdfium

from viva.library.pdf.characters import read_characters

# TeX's mathematics fonts often come with no Unicode table, and then their slot numbers show through.
_TEX_SLOTS = {
    "CMEX": str.maketrans("\x00\x01\x08\t\x10\x11\x12\x13\x14\x15\x1a\x1b\x0cPXQYRZpq", "(){}()()[]{}|∑∑∏∏∫∫√√"),
    "CMMI": str.maketrans("\x0f`", "ϵℓ"),
}
_BLANK = frozenset(["", " ", "\r", "\n", "\xa0"])
_FEW_RUNS = 50  # Looking for images is slow, and matters only on a page with next to no text.
_LEAST_SIZE = 1.5  # Bitmap fonts state a size of 1 or less, whatever they look like.


@dataclass(slots=True)
class Run:
    """Positions are in points, along and across the direction of reading. `indices` parallels `text`."""

    text: str
    indices: list[int]
    after_space: bool
    left: float
    right: float
    baseline: float
    size: float
    font: str
    angle: int


@dataclass(slots=True)
class Page:
    number: int
    bottom: float
    top: float
    runs: list[Run]
    pictured: bool


def read_page(pdf: pdfium.PdfDocument, number: int) -> Page:
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
        _, bottom, _, top = page.get_bbox()
        characters = read_characters(text)
        runs = [
            _measure(text, characters, first, last)
            for line in _inked_lines(characters)
            for first, last in _spans(text, line)
        ]
        images = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        return Page(number, bottom, top, runs, pictured=len(runs) < _FEW_RUNS and any(True for _ in images))


def _inked_lines(characters: list[str]) -> Iterator[list[int]]:
    """pdfium ends a line with a newline, or with nothing after a hyphen."""
    line: list[int] = []
    for index, character in enumerate(characters):
        if character not in _BLANK:
            line.append(index)
        if line and character in ("\n", "-"):
            yield line
            line = []
    if line:
        yield line


def _spans(page: pdfium.PdfTextPage, inked: list[int]) -> Iterator[tuple[int, int]]:
    """A text object's characters are consecutive, so bisection finds where each object ends."""
    start = 0
    while start < len(inked):
        owner, low, high = _owner(page, inked[start]), start, len(inked)
        probe = high - 1
        while low + 1 < high:
            low, high = (probe, high) if _owner(page, inked[probe]) == owner else (low, probe)
            probe = (low + high) // 2
        yield inked[start], inked[low]
        start = high


def _owner(page: pdfium.PdfTextPage, index: int) -> bytes:
    return bytes(pdfium.raw.FPDFText_GetTextObject(page.raw, index))


def _measure(page: pdfium.PdfTextPage, characters: list[str], first: int, last: int) -> Run:
    matrix, box, x, y = pdfium.raw.FS_MATRIX(), pdfium.raw.FS_RECTF(), c_double(), c_double()
    pdfium.raw.FPDFText_GetMatrix(page.raw, first, matrix)
    pdfium.raw.FPDFText_GetCharOrigin(page.raw, first, x, y)
    pdfium.raw.FPDFText_GetLooseCharBox(page.raw, last, box)
    size = pdfium.raw.FPDFText_GetFontSize(page.raw, first) * math.hypot(matrix.c, matrix.d)
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    font = _font(page, first)
    pieces = characters[first : last + 1]
    return Run(
        text="".join(pieces).translate(_TEX_SLOTS.get(font[:4], {})),
        indices=[index for index, piece in enumerate(pieces, first) for _ in piece],
        after_space=characters[max(0, first - 1)] == " " and characters[max(0, first - 2)] != "",
        left=x.value * cos + y.value * sin,
        right=max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin),
        baseline=y.value * cos - x.value * sin,
        size=round(size if size > _LEAST_SIZE else max(box.top - box.bottom, _LEAST_SIZE), 1),
        font=font,
        angle=round(math.degrees(angle)),
    )


def _font(page: pdfium.PdfTextPage, index: int) -> str:
    name = create_string_buffer(128)
    pdfium.raw.FPDFText_GetFontInfo(page.raw, index, name, len(name), None)
    return name.value.decode("latin-1").rpartition("+")[2]
