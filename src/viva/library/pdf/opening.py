"""Opening a file with pdfium, or saying why it is no PDF that Viva can read."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium

from viva.workspace.errors import BadInput

MAX_MEGABYTES = 200
MAX_PAGES = 2000
_MARKER_WINDOW = 2048  # Viewers allow some stray bytes before a PDF's header and after its end marker.
_AGAIN = "Download the PDF again."
_PDFIUM_LOCK = threading.Lock()  # pdfium is not thread-safe, even across documents.


def read_pdf_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file.", "Name a PDF file.")
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise BadInput(f"{path} is larger than {MAX_MEGABYTES} MB.", "Compress it, or split it.")
        content = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.", "Check the path.") from error
    _check_markers(path, content)
    return content


def _check_markers(path: Path, content: bytes) -> None:
    head = content[:_MARKER_WINDOW].lower()
    if not content:
        raise BadInput(f"{path} is empty.", _AGAIN)
    if b"%pdf-" not in head:
        if b"<html" in head or b"<!doctype html" in head:
            raise BadInput(
                f"{path} is an HTML page, not a PDF.", "It may be a login page. Save the PDF from a browser."
            )
        raise BadInput(f"{path} is not a PDF.", _AGAIN)
    # pdfium opens some cut-off files and silently gives fewer pages.
    if b"%%EOF" not in content.rstrip(b"\0 \r\n")[-_MARKER_WINDOW:]:
        raise BadInput(f"{path} is a broken PDF: it is truncated.", _AGAIN)


@contextmanager
def open_pdf(path: Path, content: bytes) -> Iterator[pdfium.PdfDocument]:
    """Hold pdfium for this thread. Close every page inside the block, or a finaliser would do so without the lock."""
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(content)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise BadInput(f"{path} has {len(pdf)} pages; the limit is {MAX_PAGES}.", "Split it.")
            yield pdf
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise BadInput(f"{path} is encrypted.", "Save a copy without the password, and use that.") from error
        raise BadInput(f"{path} is a broken PDF: its pages can't be loaded.", _AGAIN) from error
