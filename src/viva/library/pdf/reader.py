"""From a PDF file to its reading text."""

from itertools import accumulate
from pathlib import Path

from viva.library.pdf.document import Document, Section, SectionKind
from viva.library.pdf.opening import open_pdf, read_pdf_bytes
from viva.workspace.errors import BadInput
from viva.workspace.files import sha256


def read_pdf(path: Path) -> Document:
    content = read_pdf_bytes(path)
    with open_pdf(path, content) as pdf:
        pages = [
            page.get_textpage().get_text_range().replace("\ufffe", "").replace("\r\n", "\n") + "\n" for page in pdf
        ]
    text = "".join(pages)
    if not text.strip():
        raise BadInput(f"{path} has no text layer: it looks scanned.", "Run OCR on it.")
    starts = [0, *accumulate(map(len, pages[:-1]))]
    sections = [Section(title="Front matter", kind=SectionKind.BODY, start=0, end=len(text))]
    return Document(sha256=sha256(content), text=text, page_starts=starts, sections=sections, breaks=starts[1:])
