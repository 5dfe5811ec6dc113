"""The PDFs that a bibliography's entries point to."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from viva.library.bibliography.latex import decode
from viva.library.pdf.opening import open_pdf, read_pdf_bytes
from viva.workspace.errors import BadInput

# Zotero, Mendeley and JabRef write `description:path:type`. JabRef may add the address that the file came from.
_DESCRIBED = re.compile(r"(?:\\.|[^:\\])*:(?P<path>.+?):(?:application/)?(?:x-)?pdf(?::.*)?", re.IGNORECASE)
_UNTYPED = re.compile(r":?(?P<path>.+\.pdf):?", re.IGNORECASE)


def split_file_field(field: str) -> list[str]:
    """The PDFs' paths in a BibTeX `file` field. Snapshots and other attachments are left out."""
    field = re.sub(r"\s*\n\s*", " ", field).replace(r"$\backslash$", "\\")
    parts = (part.strip() for part in re.split(r"(?<!\\);", field))
    found = (_DESCRIBED.fullmatch(part) or _UNTYPED.fullmatch(part) for part in parts)
    return [_unescaped(one["path"]) for one in found if one]


def read_attachment(written: str, folder: Path) -> bytes:
    """The PDF that a bibliography in `folder` means by this path."""
    # Unlike Path's method, this takes any text.
    path = next((path for path in _candidates(written, folder) if os.path.isfile(path)), None)  # noqa: PTH113
    if path is None:
        raise BadInput(f"{written} was not found.", "Export again with the files, or put them beside the bibliography.")
    content = read_pdf_bytes(path)
    with open_pdf(path, content):
        return content


def _unescaped(path: str) -> str:
    """Mendeley writes LaTeX in braces, such as `{\\_}`. The others put a backslash before a separator."""
    path = re.sub(r"\{\\(?:[^{}]|\{[^{}]*\})*\}", lambda group: decode(group[0]), path)
    return re.sub(r"\\([\\:;_&%#${}])", r"\1", path)


def _candidates(written: str, folder: Path) -> Iterator[Path]:
    if written.lower().startswith("file:"):
        written = re.sub(r"(?i)^file:(?://(?:localhost)?)?(?:/(?=[a-z]:))?", "", unquote(written))
    path = written.replace("\\", "/")
    parts = path.split("/")
    # Mendeley leaves out the first slash. An export from another machine may have its files beside it.
    tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
    for spelling in (os.path.expanduser(path), f"/{path}", *tails):  # noqa: PTH111
        yield folder / spelling
        for form in ("NFC", "NFD"):
            yield folder / unicodedata.normalize(form, spelling)
