"""Choosing the reader for a file."""

from pathlib import Path

from viva.evidence.references.written import markdown, pdf_list
from viva.library.bibliography.entries import Parsed, Unreadable
from viva.library.bibliography.reading import is_bibliography, read_bibliography
from viva.library.pdf.reader import read_pdf
from viva.sources.reference import Reference
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text

_BIBLIOGRAPHIES = {".bib", ".bibtex", ".ris", ".json"}
_MARKDOWN = {".md", ".markdown", ".mdx", ".qmd", ".rmd"}


def read_references(path: Path) -> tuple[list[Reference], list[Unreadable]]:
    """Every entry is in one of the two lists, in the file's order. A file without entries is BadInput."""
    entries: list[Parsed]
    if is_pdf(path):
        entries = pdf_list.read(read_pdf(path))
        hint = "Viva looks under a heading such as References. If you have the paper's bibliography file, give that."
    elif is_prose(path, text := read_text(path)):
        entries = markdown.read(text)
        hint = "Viva reads a list under a heading such as References, and arXiv ids and DOIs anywhere."
    else:
        return read_bibliography(path)
    if not entries:
        raise BadInput(f"{path} holds no reference that Viva recognises.", hint)
    return [one for one in entries if isinstance(one, Reference)], [
        one for one in entries if isinstance(one, Unreadable)
    ]


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def is_prose(path: Path, text: str) -> bool:
    """Exports are saved under all kinds of names, so where the name says nothing the content decides."""
    suffix = path.suffix.lower()
    return suffix in _MARKDOWN or not (suffix in _BIBLIOGRAPHIES or is_bibliography(text))
