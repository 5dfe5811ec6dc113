"""Writing the copy. Whatever needs no correction keeps its bytes."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from pathlib import Path

from viva.evidence.references.fix import bibtex, csl_json, markdown, ris
from viva.evidence.references.fix.corrections import Correction, Edit, correction, edited
from viva.evidence.references.results import Result
from viva.evidence.references.written.reading import is_pdf, is_prose
from viva.library.bibliography.reading import JSON_START, read_entries
from viva.library.bibliography.ris import START
from viva.library.bibliography.writing import to_bibtex
from viva.sources.reference import Reference
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text, sha256, slugify, write_unless_edited

_Editor = Callable[[str, Correction], Iterator[Edit]]


def write_fixed(path: Path, results: list[Result], out: Path | None = None) -> Path:
    """Returns where the copy is: beside `out`, if a file with other content has that name."""
    target = out or path.with_name(f"{path.stem}.fixed{'.bib' if is_pdf(path) else path.suffix}")
    if target.is_dir():
        raise BadInput(f"{target} is a folder.", "Give --out the name of a file.")
    if target.resolve() == path.resolve() or (target.exists() and target.samefile(path)):
        raise BadInput(f"{target} is the original, which Viva never changes.", "Give --out another name.")
    text = _as_bibtex(path, results) if is_pdf(path) else _corrected(path, results)
    return write_unless_edited(target, text, as_written=sha256(text.replace("\r\n", "\n")))


def _corrected(path: Path, results: list[Result]) -> str:
    """Places count in the text as it was read: with no byte order mark, and one character for a line's end."""
    text, raw = read_text(path), path.read_bytes().decode()
    mark = int(raw.startswith("\ufeff"))
    pairs = [found.start() - mark - count for count, found in enumerate(re.finditer("\r\n", raw))]
    line_end = next(iter(re.findall(r"\r\n?|\n", raw)), "\n")
    editor = _editor(path, text)
    edits = []
    for result in results:
        for edit in _edits(text, correction(result), editor):
            start, end = (offset + mark + bisect_left(pairs, offset) for offset in edit[:2])
            edits.append(Edit(start, end, edit.text.replace("\n", line_end)))
    return edited(raw, edits)


def _editor(path: Path, text: str) -> _Editor:
    if is_prose(path, text):
        return _in_prose
    return csl_json.edits if JSON_START.match(text) else ris.edits if START.search(text) else bibtex.edits


def _in_prose(entry: str, fix: Correction) -> Iterator[Edit]:
    return (markdown.edits if fix.reference.is_parsed_text else bibtex.edits)(entry, fix)


def _edits(text: str, fix: Correction, editor: _Editor) -> Iterator[Edit]:
    place = fix.reference.place
    if place and (fix.values or fix.remark):
        for edit in editor(text[place.start : place.end], fix):
            start, end = place.start + edit.start, place.start + edit.end
            # A copy that is checked again is not marked twice.
            is_there = start == end and edit.text in text[max(0, start - len(edit.text)) : start + len(edit.text)]
            if not is_there:
                yield Edit(start, end, edit.text)


def _as_bibtex(path: Path, results: list[Result]) -> str:
    """The references as they were printed, corrected like any other BibTeX."""
    papers = []
    for result in results:
        reference, key = result.reference, slugify(result.key)
        paper = reference.to_paper().model_copy(update={"id": key if key[:1].isalpha() else f"ref{key}"})
        papers.append(paper)
    text = to_bibtex(papers)
    entries = [entry for entry in read_entries(path, text) if isinstance(entry, Reference)]
    edits: list[Edit] = []
    for result, entry in zip(results, entries, strict=True):
        printed = result.reference.text.replace("@", "(at)")
        edits += [Edit(entry.place.start, entry.place.start, f"% Printed as: {printed}\n")] if entry.place else []
        edits += _edits(text, correction(result)._replace(reference=entry), bibtex.edits)
    return edited(text, edits)
