"""Lines joined into paragraphs, noting where the flow of the text is cut."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise

from viva.library.pdf.headings import runs_on
from viva.library.pdf.lines import Line, body_size
from viva.library.pdf.words import Vocabulary

_CAPTION = re.compile(r"(Figure|Fig\.|Table|Tab\.|Algorithm)\s*[A-Z]?[\d.IVX]+\s*[:.|]", re.IGNORECASE)
_ITEM = re.compile(r"[•◦▪∗*†‡]|\[\d+\] [A-Z]|\^\d|\d+: ")
_FINISHED = re.compile(r"[.?!:][\"”’)]?(\^[\d,]+)?$")
_NUMERIC = re.compile(r"[-−±(]?[\d.]*\d[%)]?|[±–-]")
_OPEN_URL = re.compile(r"(https?:|www\.)(\S*[/_:-])?$")
_PROSE = 30  # Characters; a line of the narrowest usual column has about 40.


@dataclass(frozen=True, slots=True)
class Flow:
    """`starts` gives each line's offset in `text`. With `Line.indices`, that leads from any offset to its glyph."""

    text: str
    starts: dict[Line, int]
    breaks: list[int]


def join_lines(lines: list[Line], headings: Container[Line] = ()) -> Flow:
    layout, vocabulary = _Layout(lines), Vocabulary(lines)
    pieces, starts, breaks = [], dict.fromkeys(lines[:1], 0), []
    offset = 0
    in_heading = False
    for before, line in pairwise(lines):
        in_heading = in_heading or before in headings
        joined = line not in headings and (runs_on(before, line) if in_heading else layout.same_paragraph(before, line))
        in_heading = in_heading and joined
        pieces.append(_lead_into(before.text, line.text, vocabulary) if joined else before.text + "\n")
        offset += len(pieces[-1])
        starts[line] = offset
        if layout.is_cut(before, line):
            breaks.append(offset)
    return Flow("".join(pieces + [line.text for line in lines[-1:]]), starts, breaks)


def _lead_into(before: str, after: str, vocabulary: Vocabulary) -> str:
    if _OPEN_URL.search(before):
        return before
    if not re.search(r"\S[-–—]$", before[-2:]):
        return before + " "
    if vocabulary.splits_a_word(before[-40:], after):
        return before[:-1]
    return before + " " if before.endswith("-") and after.startswith(("and ", "or ")) else before


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        self._size = body_size(lines)
        steps = Counter(
            round(_step(before, line), 1)
            for before, line in pairwise(lines)
            if line.size == self._size and line.text[0].islower() and 0.9 < _step(before, line) < 3
        )
        self._leading = max(steps, key=steps.__getitem__, default=1.2)
        self._edges: dict[Line, float] = {}
        for before, line in pairwise(lines):
            if before.page == line.page and 0 < _step(before, line) < 2 * self._leading:
                self._edges[line] = before.right

    def same_paragraph(self, before: Line, line: Line) -> bool:
        if abs(before.size - line.size) > 0.06 * line.size or before.angle != line.angle:
            return False
        if _is_row(before) or _is_row(line) or _ITEM.match(line.text):
            return False
        finished = bool(_FINISHED.search(before.text))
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

    def is_cut(self, before: Line, line: Line) -> bool:
        """Whether running text stops or resumes here. The jumps among a figure's labels are no such place."""
        if before.page != line.page:
            return True
        if not any(abs(side.size - self._size) < 0.3 for side in (before, line)):
            return False
        resumes = line.text[0].islower() and _step(before, line) > 1.6 * self._leading
        smaller = min(before.size, line.size) < 0.94 * self._size
        return resumes or smaller or self._jumps(before, line)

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
    words = line.text.split()
    numbers = sum(bool(_NUMERIC.fullmatch(word)) for word in words)
    sparse = len(words) > 1 and line.right - line.left > 0.75 * line.size * len(line.text)
    return sparse or line.has_columns() or numbers >= max(3, len(words) / 2)
