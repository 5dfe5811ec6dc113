"""A PDF's text, kept so that each file is read once."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import pypdfium2 as pdfium
from pydantic import ValidationError

from viva.library.pdf.document import Document
from viva.library.pdf.opening import read_pdf_bytes
from viva.library.pdf.reader import read_with_lines
from viva.workspace.files import WriteFailed, sha256, write_atomic
from viva.workspace.root import Workspace


def read_pdf_cached(workspace: Workspace, path: Path) -> Document:
    """What `read_pdf` gives. An entry that is damaged, or that another reader wrote, is made again."""
    content = read_pdf_bytes(path)
    entry = workspace.cache("texts") / f"{sha256(content)}.txt"
    with suppress(OSError, ValidationError):
        version, _, kept = entry.read_bytes().partition(b"\n")
        if version == _reader_version().encode():
            return Document.model_validate_json(kept)
    document, _ = read_with_lines(path, content)
    with suppress(WriteFailed):
        write_atomic(entry, f"{_reader_version()}\n{document.model_dump_json()}")
    return document


@cache
def _reader_version() -> str:
    """Taken from the reader's own code, so that nobody has to remember to raise it."""
    code = b"".join(module.read_bytes() for module in sorted(Path(__file__).parent.glob("*.py")))
    return sha256(code + str(pdfium.PDFIUM_INFO).encode())
