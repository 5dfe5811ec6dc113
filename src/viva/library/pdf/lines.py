"""Runs gathered into lines, with superscripts and subscripts spelled out."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise

from viva.library.pdf.runs import Page, Run

_BOLD = re.compile(r"bold|black|demi|heavy|medi(?!um)|bx|[-.]B$|TB$", re.IGNORECASE)
_SIMPLE_SCRIPT = re.compile(r"[-−–+]?\w+|\d+([,.–-]\d+)*")
_RAISED_ANYWAY = re.compile(r"[∗*†‡§¶′″◦°®™, ]+|st|nd|rd|th")
# These are fractions of the font size. A word space is about 0.25, and lines lie at least 1.1 apart.
_WORD_GAP = 0.14
_CELL_GAP = 1.5
_SAME_LINE = 0.85


@dataclass(slots=True, eq=False)
class Line:
    """`indices` holds, for each character of `text`, the index on its page of the character that it stands for."""

    page: int
    runs: list[Run]
    size: float
    baseline: float
    left: float
    right: float
    angle: int
    text: str = ""
    indices: Sequence[int] = ()
    turn: int = 0

    @property
    def font(self) -> str:
        return max(self.runs, key=lambda run: len(run.text)).font

    @property
    def bold(self) -> bool:
        bold = [len(run.text) for run in self.runs if _is_bold(run.font)]
        return bool(bold) and sum(bold) > 0.9 * sum(len(run.text) for run in self.runs)

    def cells(self) -> list["Line"]:
        """The parts of the line that wide gaps separate."""
        groups = [[self.runs[0]]]
        for before, run in pairwise(self.runs):
            if run.left - before.right > 0.75 * self.size and run.text[0].isalpha() and not _script(run, self):
                groups.append([])
            groups[-1].append(run)
        return [_spell(self.page, group) for group in groups]

    def is_spread(self) -> bool:
        """Whether its words lie further apart than in running text."""
        if self.right - self.left > 0.75 * self.size * len(self.text) and " " in self.text.strip():
            return True
        gap = _CELL_GAP * self.size
        return len(self.runs) > 1 and any(run.left - before.right > gap for before, run in pairwise(self.runs))

    def replace(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> None:
        for match in reversed(list(pattern.finditer(self.text))):
            start, end = match.span()
            new = replacement(match)
            self.text = self.text[:start] + new + self.text[end:]
            self.indices = [*self.indices[:start], *[self.indices[start]] * len(new), *self.indices[end:]]


def read_lines(page: Page) -> list[Line]:
    """Lines keep the order in which they were drawn, which is the order of reading for typeset papers."""
    groups: list[list[Run]] = []
    for run in page.runs:
        if groups and _continues(groups[-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    lines = [line for group in groups if (line := _spell(page.number, group)).text.strip()]
    for line in lines if page.turn else ():
        line.turn = page.turn
    return lines


def body_size(lines: Iterable[Line]) -> float:
    """The size of the running text. Tables and labels can outweigh it, but their lines are short."""
    sizes: defaultdict[float, int] = defaultdict(int)
    for line in lines:
        length = len(line.text)
        sizes[line.size] += length * length if length < 60 else 3600
    return max(sizes, key=sizes.__getitem__, default=0)


@cache
def _is_bold(font: str) -> bool:
    return bool(_BOLD.search(font))


def _continues(group: list[Run], run: Run) -> bool:
    last = group[-1]
    if run.angle != last.angle:
        return False
    if abs(run.baseline - last.baseline) < _SAME_LINE * run.size and run.left >= last.right - run.size:
        return run.left > group[0].left
    if run.left <= group[0].left:
        return False
    size = max(run.size, *(earlier.size for earlier in group[-4:]))
    shift = min(abs(run.baseline - earlier.baseline) for earlier in (group[0], last))
    # A subscript steps back under its superscript; the next line steps back to the margin.
    base = next((earlier for earlier in reversed(group) if 1.1 < earlier.size / run.size < 1.8), last)
    return shift < _SAME_LINE * size and run.left >= min(base.right, last.right) - size


def _main_run(runs: list[Run]) -> Run:
    """The run that sets the line's size and baseline: neither a script, nor a drop cap, nor a tall symbol."""
    longest_first = sorted(runs, key=lambda run: -len(run.text))
    largest = max([run.size for run in runs])
    if longest_first[0].size == largest:
        return longest_first[0]
    worded = max((run.size for run in runs if len(run.text) > 1), default=largest)
    if not 1.1 < largest / worded < 1.8:
        largest = worded
    return next(run for run in longest_first if abs(run.size - largest) < 0.05 * largest)


def _script(run: Run, line: Line) -> str:
    if run.size > 0.9 * line.size or -0.08 < (rise := (run.baseline - line.baseline) / line.size) < 0.2:
        return ""
    return "^" if rise > 0 else "_"


def _spell(page: int, runs: list[Run]) -> Line:
    main = _main_run(runs) if len(runs) > 1 else runs[0]
    line = Line(page, runs, main.size, main.baseline, runs[0].left, runs[-1].right, runs[0].angle)
    if len(runs) == 1:
        line.text, line.indices = main.text, main.indices
        return line
    indices: list[int] = []
    text, before = "", None
    for script, grouped in groupby(runs, key=lambda run: _script(run, line)):
        group = list(grouped)
        opening, closing = _script_marks(script, "".join([run.text for run in group])) if script else ("", "")
        after_script = not script and group[0].text[0].isalnum()
        for run in group:
            if before and (after_script or _spaced(before, run)):
                opening = " " + opening
            if opening:
                indices += [run.indices[0]] * len(opening)
            text += opening + run.text
            indices += run.indices
            before, opening, after_script = run, "", False
        if closing:
            text += closing
            indices.append(indices[-1])
    line.text, line.indices = text, indices
    return line


def _script_marks(script: str, text: str) -> tuple[str, str]:
    if script == "^" and _RAISED_ANYWAY.fullmatch(text):
        return "", ""
    return (script, "") if _SIMPLE_SCRIPT.fullmatch(text) else (script + "{", "}")


def _spaced(before: Run, run: Run) -> bool:
    """pdfium sees a space wherever small capitals change size, so there only the gap counts."""
    gap = run.left - before.right
    return (run.after_space and run.size == before.size) or (
        gap > _WORD_GAP * run.size and gap > _WORD_GAP * before.size
    )
