"""Lines joined into paragraphs, noting where the flow of the text is cut."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from viva.library.pdf.document import SectionKind
from viva.library.pdf.headings import runs_on
from viva.library.pdf.lines import Line, body_size
from viva.library.pdf.words import Vocabulary

_CAPTION = re.compile(r"(Figure|Fig\.|Table|Tab\.|Algorithm)\s*[A-Z]?[\d.IVX]+\s*[:.|]", re.IGNORECASE)
_ITEM = re.compile(r"[•◦▪∗*†‡]|\[\d+\] [A-Z]|\^\d|\d+: ")
_FINISHED = re.compile(r"[.?!:][\"”’)]?(\^[\d,]+)?$")
_ENDS_ENTRY = re.compile(r"(\w\w\.|[\d)]\.?|//\S+)$")
_NUMERIC = re.compile(r" (?:[-−±(]?[\d.]*\d[%)]?|[±–-])(?= )")
_MID_START = re.compile(r"[a-z]|[\d.%]+ [a-z]")
_MID_SENTENCE = re.compile(r"[\w,-]")
_LABEL = re.compile(r"[A-Z][A-Za-z]+(?: [^=≤≥∈≈]*)?$")  # A table's head, and no displayed equation.
_OPEN_URL = re.compile(r"(https?:|www\.)(\S*[/_:-])?$")
_PROSE = 30  # Characters; a line of the narrowest usual column has about 40.


@dataclass(frozen=True, slots=True)
class Flow:
    """`starts` gives each line's offset in `text`. With `Line.indices`, that leads from any offset to its glyph."""

    text: str
    starts: dict[Line, int]
    breaks: list[int]


def join_lines(lines: list[Line], headings: Mapping[Line, SectionKind]) -> Flow:
    layout, vocabulary = _Layout(lines), Vocabulary(line.text for line in lines)
    pieces, starts, breaks = [], dict.fromkeys(lines[:1], 0), []
    offset = 0
    in_heading, kind = False, SectionKind.BODY
    for before, line in pairwise(lines):
        kind = headings.get(before, kind)
        together = layout.same_entry if kind is SectionKind.REFERENCES else layout.same_paragraph
        in_heading = in_heading or before in headings
        joined = line not in headings and (runs_on(before, line) if in_heading else together(before, line))
        in_heading = in_heading and joined
        pieces.append(_lead_into(before.text, line.text, vocabulary) if joined else before.text + "\n")
        offset += len(pieces[-1])
        starts[line] = offset
        if layout.is_cut(before, line):
            breaks.append(offset)
    return Flow("".join(pieces + [line.text for line in lines[-1:]]), starts, breaks)


def _lead_into(before: str, after: str, vocabulary: Vocabulary) -> str:
    if ("http" in before or "www." in before) and _OPEN_URL.search(before):
        return before
    if before[-1] not in "-–—" or not before[-2:-1].strip():
        return before + " "
    if vocabulary.splits_a_word(before[-40:], after):
        return before[:-1]
    return before + " " if before.endswith("-") and after.startswith(("and ", "or ")) else before


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        self._size = body_size(lines)
        self._rows = set(filter(_is_row, lines))
        steps = Counter(
            round(step, 1)
            for before, line in pairwise(lines)
            if line.size == self._size and line.text[0].islower() and 0.9 < (step := _step(before, line)) < 3
        )
        self._leading = max(steps, key=steps.__getitem__, default=1.2)
        self._edges: dict[Line, float] = {}
        for before, line in pairwise(lines):
            if before.page == line.page and 0 < _step(before, line) < 2 * self._leading:
                self._edges[line] = before.right

    def same_paragraph(self, before: Line, line: Line) -> bool:
        if abs(before.size - line.size) > 0.06 * line.size or before.angle != line.angle:
            return False
        if before in self._rows or line in self._rows or _ITEM.match(line.text):
            return False
        finished = bool(_FINISHED.search(before.text[-16:]))
        carries_on = not finished and line.text[0].islower()
        if self._jumps(before, line):
            prose = min(len(before.text), len(line.text)) > _PROSE and not _CAPTION.match(line.text)
            if carries_on:
                return len(before.text) > _PROSE and (prose or before.text.endswith("-") or "." in line.text)
            return prose and not finished and line.size == self._size and self._is_full(before, line)
        if _step(before, line) > self._leading * (1.6 if carries_on else 1.25):
            return False
        indented = 0.7 < (line.left - before.left) / line.size < 4 and not _ITEM.match(before.text)
        return carries_on or (self._is_full(before, line) and not (finished and indented))

    def same_entry(self, before: Line, line: Line) -> bool:
        """In a reference list, an entry's first line hangs out to the left of its others."""
        indent = (line.left - before.left) / line.size
        if not self._jumps(before, line) and not _ITEM.match(line.text):
            if indent < -0.7 and _ENDS_ENTRY.search(before.text):
                return False
            if 0.7 < indent < 4 and _step(before, line) < 1.25 * self._leading and self._is_full(before, line):
                return True
        return self.same_paragraph(before, line)

    def is_cut(self, before: Line, line: Line) -> bool:
        """Whether running text stops or resumes here. The jumps among a figure's labels are no such place."""
        if before.page != line.page:
            return True
        if abs(before.size - self._size) >= 0.3 and abs(line.size - self._size) >= 0.3:
            return False
        if _step(before, line) > 1.6 * self._leading:
            opens_float = len(before.text) > _PROSE and _MID_SENTENCE.match(before.text[-1]) and _LABEL.match(line.text)
            if line.text[0].islower() or opens_float or _CAPTION.match(line.text):
                return True
        elif _MID_START.match(line.text) and before.text[-1] == "." and _step(before, line) > 1.25 * self._leading:
            return True
        return min(before.size, line.size) < 0.94 * self._size or self._jumps(before, line)

    def _jumps(self, before: Line, line: Line) -> bool:
        apart = line.left > before.right or line.right < before.left - 4 * line.size
        return before.page != line.page or apart or not 0 < _step(before, line) < 3 * self._leading

    def _is_full(self, before: Line, line: Line) -> bool:
        """Whether `before` ended because the next word would not fit."""
        edge = max(before.right, self._edges.get(before, 0), 0 if self._jumps(before, line) else line.right)
        word = (line.right - line.left) * (len(line.text.partition(" ")[0]) + 3) / len(line.text)
        return before.text.endswith("-") or (len(before.text) > _PROSE and before.right + word >= edge)


def _step(before: Line, line: Line) -> float:
    return (before.baseline - line.baseline) / line.size


def _is_row(line: Line) -> bool:
    numbers = len(_NUMERIC.findall(f" {line.text} "))
    return line.is_spread() or (numbers >= 3 and numbers >= len(line.text.split()) / 2)
