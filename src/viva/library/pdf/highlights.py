"""A copy of a PDF with highlight annotations, which any reader lists with their notes."""

import io
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pypdf import PdfWriter
from pypdf.annotations import Highlight
from pypdf.constants import AnnotationFlag
from pypdf.errors import DependencyError, PyPdfError
from pypdf.generic import ArrayObject, FloatObject, NameObject, TextStringObject

from viva.library.pdf.boxes import Box
from viva.library.pdf.opening import read_pdf_bytes
from viva.workspace.errors import VivaError

_YELLOW = "ffe066"


@dataclass(frozen=True, slots=True)
class Passage:
    boxes: list[Box]
    note: str


def with_highlights(path: Path, passages: list[Passage]) -> bytes:
    copy = io.BytesIO()
    try:
        writer = PdfWriter(clone_from=io.BytesIO(read_pdf_bytes(path)))
        for passage in passages:
            for page, boxes in groupby(passage.boxes, lambda box: box.page):
                writer.add_annotation(page - 1, _highlight(list(boxes), passage.note))
        writer.write(copy)
    except (PyPdfError, DependencyError) as error:
        hint = "Save a copy from a PDF reader, and use that."
        raise VivaError(f"{path.name} can't be given highlights: {error}.", hint) from error
    return copy.getvalue()


def _highlight(boxes: list[Box], note: str) -> Highlight:
    # Readers expect the corners in the shape of a Z, though the standard says anticlockwise.
    corners = [(x, y) for box in boxes for y in (box.top, box.bottom) for x in (box.left, box.right)]
    xs, ys = zip(*corners, strict=True)
    highlight = Highlight(
        rect=(min(xs), min(ys), max(xs), max(ys)),
        quad_points=ArrayObject(FloatObject(value) for corner in corners for value in corner),
        highlight_color=_YELLOW,
        title_bar="Viva",
    )
    highlight.flags = AnnotationFlag.PRINT
    highlight[NameObject("/Contents")] = TextStringObject(note)
    return highlight
