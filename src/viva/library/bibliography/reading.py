"""A bibliography in any format, which is told by its content: exports are saved under all kinds of names."""

import re
from collections.abc import Iterator
from pathlib import Path

from viva.library.bibliography import bibtex, csl_json, ris
from viva.library.bibliography.entries import Parsed, Unreadable
from viva.sources.reference import Reference
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text

_FORMATS = "Export it as BibTeX, BibLaTeX, RIS or CSL-JSON."
JSON_START = re.compile(r'\s*(?:\[\s*[\[{\]"\dn]|\{\s*["}])')


def read_bibliography(path: Path) -> tuple[list[Reference], list[Unreadable]]:
    """Every entry is in one of the two lists, in the file's order. A file without entries is BadInput."""
    text = read_text(path)
    if not text.strip():
        raise BadInput(f"{path} is empty.", _FORMATS)
    entries = list(read_entries(path, text))
    if not entries:
        raise BadInput(f"{path} holds no bibliography entry that Viva recognises.", _FORMATS)
    references = [entry for entry in entries if isinstance(entry, Reference)]
    return references, [entry for entry in entries if isinstance(entry, Unreadable)]


def is_bibliography(text: str) -> bool:
    """A numbered list of references opens with a bracket too, but not with a brace."""
    return bool(re.search(r'\A\s*\[?\s*\{\s*"|^[ \t]*@\w+\s*[{(]', text, re.MULTILINE) or ris.START.search(text))


def whereabouts(path: Path, entry: Parsed) -> str:
    """Such as `refs.bib, line 12 (king1843notes)`."""
    line = f", line {entry.place.line}" if entry.place else ""
    return f"{path}{line} ({entry.key})" if entry.key else f"{path}{line}"


def read_entries(path: Path, text: str) -> Iterator[Parsed]:
    if JSON_START.match(text):
        return csl_json.read(path, text)
    return ris.read(text) if ris.START.search(text) else bibtex.read(text)
