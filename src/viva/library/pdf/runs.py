"""A page as runs: stretches of one line in one font. pdfium is asked about each run, not about each character."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from ctypes import byref, c_double, c_int, c_void_p, create_string_buffer
from dataclasses import dataclass

import pypdfium2 as pdfium

from viva.library.pdf.calls import unchecked
from viva.library.pdf.characters import read_characters

# TeX's mathematics fonts often come with no Unicode table, and then their slot numbers show through.
_TEX_SLOTS = {
    "CMEX": str.maketrans("\x00\x01\x08\t\x10\x11\x12\x13\x14\x15\x1a\x1b\x0cPXQYRZpq", "(){}()()[]{}|∑∑∏∏∫∫√√"),
    "CMMI": str.maketrans("\x0f`", "ϵℓ"),
}
_BLANK = " \r\n\xa0"
# pdfium ends a line with a newline, or with nothing after a hyphen.
_INKED_LINE = re.compile(f"-|[^{_BLANK}](?:[^\n-]*-|[^\n-]*[^{_BLANK}-])?")
_FEW_RUNS = 50  # Looking for images is slow, and matters only on a page with next to no text.
_LEAST_SIZE = 1.5  # Bitmap fonts state a size of 1 or less, whatever they look like.


@dataclass(slots=True)
class Run:
    """Positions are in points, along and across the direction of reading. `indices` parallels `text`."""

    text: str
    indices: Sequence[int]
    after_space: bool
    left: float
    right: float
    baseline: float
    size: float
    font: str
    angle: int


@dataclass(slots=True)
class Page:
    """`turn` is the angle of the text that a viewer shows level. Runs' angles count from it."""

    number: int
    bottom: float
    top: float
    runs: list[Run]
    pictured: bool
    turn: int


def read_page(pdf: pdfium.PdfDocument, number: int) -> Page:
    with upright_page(pdf, number) as (page, text):
        turn = page.get_rotation()
        bottom, top = along(math.radians(turn + 90), *page.get_bbox())
        runs = list(_RunReader(text).runs())
        for run in runs if turn else ():
            run.angle = (run.angle - turn) % 360
        images = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        return Page(number, bottom, top, runs, len(runs) < _FEW_RUNS and any(True for _ in images), turn)


@contextmanager
def upright_page(pdf: pdfium.PdfDocument, number: int) -> Iterator[tuple[pdfium.PdfPage, pdfium.PdfTextPage]]:
    """pdfium orders text as a viewer shows it, which scrambles a page that was turned on its side or its head."""
    with closing(pdf[number - 1]) as page:
        if page.get_rotation():
            with closing(page.get_textpage()) as text:
                angles = Counter(run.angle // 90 % 4 * 90 for run in _RunReader(text).runs() for _ in run.text)
            page.set_rotation(max(angles, key=angles.__getitem__, default=0))
        with closing(page.get_textpage()) as text:
            yield page, text


class _RunReader:
    """Holds what would be costly to make anew for each of a page's runs."""

    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page = page.raw
        self._text, self._spellings = read_characters(page)
        self._respelt = [*sorted(self._spellings), len(self._text)]
        self._fonts: dict[int, str] = {}
        self._owner = unchecked("FPDFText_GetTextObject", c_void_p)
        self._get_font = unchecked("FPDFTextObj_GetFont", c_void_p)
        self._get_size = unchecked("FPDFText_GetFontSize", c_double)
        self._get_matrix = unchecked("FPDFText_GetMatrix", c_int)
        self._get_origin = unchecked("FPDFText_GetCharOrigin", c_int)
        self._get_box = unchecked("FPDFText_GetLooseCharBox", c_int)

    def runs(self) -> Iterator[Run]:
        page, text = self._page, self._text
        matrix, box, x, y = pdfium.raw.FS_MATRIX(), pdfium.raw.FS_RECTF(), c_double(), c_double()
        to_matrix, to_box, to_x, to_y = map(byref, (matrix, box, x, y))
        for first, last, owner in self._spans():
            self._get_matrix(page, first, to_matrix)
            self._get_origin(page, first, to_x, to_y)
            self._get_box(page, last, to_box)
            size = self._get_size(page, first) * math.hypot(matrix.c, matrix.d)
            if size <= _LEAST_SIZE:
                size = max(box.top - box.bottom, _LEAST_SIZE)
            left, right, baseline, angle = x.value, box.right, y.value, 0
            if matrix.b or matrix.a < 0:
                left, right, baseline, angle = _turned(math.atan2(matrix.b, matrix.a), left, baseline, box)
            font = self._font(first, owner)
            words, indices = self._spell(first, last + 1)
            if font[:4] in _TEX_SLOTS:
                words = words.translate(_TEX_SLOTS[font[:4]])
            after_space = text[first - 1 : first] == " " and self._spellings.get(first - 2) != ""
            yield Run(words, indices, after_space, left, right, baseline, int(size * 10 + 0.5) / 10, font, angle)

    def _spans(self) -> Iterator[tuple[int, int, int]]:
        """A text object's characters are consecutive, so bisection finds where each object ends."""
        page, text, owner_of = self._page, self._text, self._owner
        for line in _INKED_LINE.finditer(text):
            start, end = line.span()
            owner, final = owner_of(page, start), owner_of(page, end - 1)
            while owner != final:
                low, high, following = start, end - 1, final
                # Most objects that end inside a line are a symbol or a word, so the search opens with short steps.
                step = 1
                while low + 1 < high:
                    middle = probe = low + step if low + 2 * step < high else (low + high) // 2
                    while text[probe] in _BLANK:
                        probe += 1
                    if (found := owner_of(page, probe)) == owner:
                        low, step = probe, step * 4
                    else:
                        high, following = middle, found
                yield start, low, owner
                start, owner = high, following
                while text[start] in _BLANK:
                    start += 1
            yield start, end - 1, owner

    def _spell(self, start: int, end: int) -> tuple[str, Sequence[int]]:
        if self._respelt[bisect_left(self._respelt, start)] >= end:
            return self._text[start:end], range(start, end)
        pieces = [self._spellings.get(index, self._text[index]) for index in range(start, end)]
        return "".join(pieces), [index for index, piece in enumerate(pieces, start) for _ in piece]

    def _font(self, index: int, owner: int) -> str:
        font = self._get_font(c_void_p(owner))
        if font not in self._fonts:
            name = create_string_buffer(128)
            pdfium.raw.FPDFText_GetFontInfo(self._page, index, name, len(name), None)
            self._fonts[font] = name.value.decode("latin-1").rpartition("+")[2]
        return self._fonts[font]


def along(angle: float, left: float, bottom: float, right: float, top: float) -> tuple[float, float]:
    """Where a rectangle starts and ends in the direction `angle`, which is in radians."""
    xs, ys = (left * math.cos(angle), right * math.cos(angle)), (bottom * math.sin(angle), top * math.sin(angle))
    return min(xs) + min(ys), max(xs) + max(ys)


def _turned(angle: float, x: float, y: float, last: pdfium.raw.FS_RECTF) -> tuple[float, float, float, int]:
    """Left, right, baseline and degrees of a run that starts at (x, y) and is not level."""
    cos, sin = math.cos(angle), math.sin(angle)
    _, right = along(angle, last.left, last.bottom, last.right, last.top)
    return x * cos + y * sin, right, y * cos - x * sin, round(math.degrees(angle))
