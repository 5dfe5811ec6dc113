"""Corrections to one BibTeX entry."""

import re
from collections.abc import Iterator

from bibtexparser.entrypoint import parse_string

from viva.evidence.references.fix.corrections import Correction, Edit
from viva.evidence.references.fix.ids import spellings
from viva.library.bibliography.latex import encode
from viva.library.bibliography.writing import bibtex_name, keeping_capitals, verbatim

_NAMES = {"venue": ("journal", "journaltitle", "booktitle", "eventtitle"), "year": ("year", "date")}


def edits(entry: str, correction: Correction) -> Iterator[Edit]:
    if correction.remark:
        # BibTeX has no comments: an at sign would open an entry.
        yield Edit(0, 0, f"% {correction.remark.replace('@', '(at)')}\n")
    fields = _fields(entry) if correction.values else {}
    for field, value in _latex(correction).items():
        names = _NAMES.get(field, (field,))
        present = [fields[name] for name in names if name in fields]
        yield from (Edit(*found.span("value"), f"{{{value}}}") for found in present)
        if not present:
            name = "booktitle" if field == "venue" and correction.reference.kind != "article" else names[0]
            after_key = entry.find(",") + 1
            yield Edit(after_key, after_key, f"\n  {name} = {{{value}}},")
    if "title" in correction.values and "subtitle" in fields:
        yield Edit(*fields["subtitle"].span(), "")
    for wrong, right in correction.ids.items():
        for name, found in fields.items():
            for spelling in spellings(wrong, found["value"]) if name not in ("file", "abstract") else ():
                start, end = (found.start("value") + offset for offset in spelling.span())
                yield Edit(start, end, verbatim(right)) if right else Edit(*found.span(), "")


def _latex(correction: Correction) -> dict[str, str]:
    latex = {str(field): encode(value) for field, value in correction.values.items() if field not in ("doi", "arxiv")}
    if "title" in latex:
        latex["title"] = keeping_capitals(latex["title"])
    if latex.pop("authors", ""):
        latex["author"] = " and ".join(map(bibtex_name, correction.people))
    return latex


def _fields(entry: str) -> dict[str, re.Match[str]]:
    """Where each field stands, with the space before it and its comma."""
    block = parse_string(entry, parse_stack=[]).blocks[0]
    fields: dict[str, re.Match[str]] = {}
    position = 0
    for field in getattr(getattr(block, "ignore_error_block", block), "fields", []):
        name = re.sub("%.*", "", field.key).strip()
        pattern = rf"\s*{re.escape(name)}\s*=\s*(?P<value>{re.escape(field.value)})(?:[ \t]*,)?"
        if found := re.compile(pattern).search(entry, position):
            fields.setdefault(name.lower(), found)
            position = found.end()
    return fields
