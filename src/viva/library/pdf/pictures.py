"""A page as a picture, and where boxes fall on it."""

import io
import math
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium

from viva.library.pdf.boxes import Box
from viva.library.pdf.opening import open_pdf, read_pdf_bytes
from viva.workspace.errors import BadInput

LONGEST_SIDE = 2000  # pixels, whatever size the page claims to have


@dataclass(frozen=True, slots=True)
class Mark:
    """In pixels, from the picture's top left corner."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class MarkedPage:
    number: int
    width: int
    height: int
    marks: list[Mark]


def page_picture(path: Path, number: int) -> bytes:
    """A PNG of the page as a reader shows it: cropped and turned."""
    with open_pdf(path, read_pdf_bytes(path)) as pdf:
        if not 1 <= number <= len(pdf):
            raise BadInput(f"{path.name} has no page {number}.", f"Its pages are 1 to {len(pdf)}.")
        with closing(pdf[number - 1]) as page, closing(page.render(scale=_scale(page))) as bitmap:
            picture = bitmap.to_pil().copy()  # the original may share the bitmap's memory
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=1)
    return png.getvalue()


def marked_pages(path: Path, boxes: list[Box]) -> list[MarkedPage]:
    """The pages that hold these boxes, measured as `page_picture` draws them."""
    with open_pdf(path, read_pdf_bytes(path)) as pdf:
        numbers = sorted({box.page for box in boxes})
        return [_marked(pdf, number, (box for box in boxes if box.page == number)) for number in numbers]


def _marked(pdf: pdfium.PdfDocument, number: int, boxes: Iterable[Box]) -> MarkedPage:
    with closing(pdf[number - 1]) as page:
        width, height = (math.ceil(side * _scale(page)) for side in page.get_size())
        positions = pdfium.PdfPosConv(page, (0, 0, width, height, 0))
        return MarkedPage(number, width, height, [_mark(positions, box) for box in boxes])


def _mark(positions: pdfium.PdfPosConv, box: Box) -> Mark:
    (x1, y1), (x2, y2) = positions.to_bitmap(box.left, box.top), positions.to_bitmap(box.right, box.bottom)
    return Mark(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))


def _scale(page: pdfium.PdfPage) -> float:
    # Half a pixel short, since pdfium rounds the picture's size up.
    return (LONGEST_SIDE - 0.5) / float(max(page.get_size()))
