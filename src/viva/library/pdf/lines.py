"""Runs gathered into lines, with superscripts and subscripts spelled out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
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
    text: str = ""
    indices: list[int] = field(default_factory=list)

    @property
    def left(self) -> float:
        return self.runs[0].left

    @property
    def right(self) -> float:
        return self.runs[-1].right

    @property
    def angle(self) -> int:
        return self.runs[0].angle

    @property
    def font(self) -> str:
        return max(self.runs, key=lambda run: len(run.text)).font

    @property
    def bold(self) -> bool:
        return sum(len(run.text) for run in self.runs if _BOLD.search(run.font)) > 0.9 * sum(
            len(run.text) for run in self.runs
        )

    def cells(self) -> list["Line"]:
        """The parts of the line that wide gaps separate."""
        groups = [[self.runs[0]]]
        for before, run in pairwise(self.runs):
            if run.left - before.right > 0.75 * self.size and run.text[0].isalpha() and not _script(run, self):
                groups.append([])
            groups[-1].append(run)
        return [_spell(self.page, group) for group in groups]

    def has_columns(self) -> bool:
        return any(run.left - before.right > _CELL_GAP * self.size for before, run in pairwise(self.runs))

    def insert(self, text: str, index: int) -> None:
        self.text += text
        self.indices += [index] * len(text)

    def replace(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> None:
        for match in reversed(list(pattern.finditer(self.text))):
            start, end = match.span()
            new = replacement(match)
            self.text = self.text[:start] + new + self.text[end:]
            self.indices[start:end] = [self.indices[start]] * len(new)


def read_lines(page: Page) -> list[Line]:
    """Lines keep the order in which they were drawn, which is the order of reading for typeset papers."""
    groups: list[list[Run]] = []
    for run in page.runs:
        if groups and _continues(groups[-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [line for group in groups if (line := _spell(page.number, group)).text.strip()]


def body_size(lines: Iterable[Line]) -> float:
    """The size of the running text. Tables and labels can outweigh it, but their lines are short."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += min(len(line.text), 60) ** 2
    return max(sizes, key=sizes.__getitem__, default=0)


def _continues(group: list[Run], run: Run) -> bool:
    last = group[-1]
    if run.angle != last.angle:
        return False
    size = max(run.size, *(earlier.size for earlier in group[-4:]))
    shift = min(abs(run.baseline - earlier.baseline) for earlier in (group[0], last))
    # A subscript steps back under its superscript; the next line steps back to the margin.
    base = next((earlier for earlier in reversed(group) if 1.1 < earlier.size / run.size < 1.8), last)
    steps_back = run.left < min(base.right, last.right) - size or run.left <= group[0].left
    return shift < _SAME_LINE * size and not steps_back


def _main_run(runs: list[Run]) -> Run:
    """The run that sets the line's size and baseline: neither a script, nor a drop cap, nor a tall symbol."""
    worded = [run for run in runs if len(run.text) > 1]
    largest = max(run.size for run in runs)
    if worded and not 1.1 < largest / max(run.size for run in worded) < 1.8:
        largest = max(run.size for run in worded)
    return max((run for run in runs if abs(run.size - largest) < 0.05 * largest), key=lambda run: len(run.text))


def _script(run: Run, line: Line) -> str:
    rise = (run.baseline - line.baseline) / line.size
    if run.size > 0.9 * line.size or -0.08 < rise < 0.2:
        return ""
    return "^" if rise > 0 else "_"


def _spell(page: int, runs: list[Run]) -> Line:
    main = _main_run(runs)
    line = Line(page, runs, main.size, main.baseline)
    before: Run | None = None
    for script, grouped in groupby(runs, key=lambda run: _script(run, line)):
        group = list(grouped)
        opening, closing = _script_marks(script, "".join(run.text for run in group))
        for run in group:
            after_script = run is group[0] and not script and run.text[0].isalnum()
            if before and (after_script or _spaced(before, run)):
                line.insert(" ", run.indices[0])
            line.insert(opening if run is group[0] else "", run.indices[0])
            line.text += run.text
            line.indices += run.indices
            before = run
        line.insert(closing, line.indices[-1])
    return line


def _script_marks(script: str, text: str) -> tuple[str, str]:
    if not script or (script == "^" and _RAISED_ANYWAY.fullmatch(text)):
        return "", ""
    return (script, "") if _SIMPLE_SCRIPT.fullmatch(text) else (script + "{", "}")


def _spaced(before: Run, run: Run) -> bool:
    """pdfium sees a space wherever small capitals change size, so there only the gap counts."""
    return (run.after_space and run.size == before.size) or run.left - before.right > _WORD_GAP * max(
        run.size, before.size
    )
