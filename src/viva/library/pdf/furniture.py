"""What is printed on a page but is not the paper: running heads, page and line numbers, and arXiv's stamp."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from viva.library.pdf.lines import Line, read_lines
from viva.library.pdf.runs import Page, Run

_STAMP = re.compile(
    r"arXiv:\s*(?P<id>\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v(?P<version>\d+))?"
    r"\s*(?:\[(?P<category>[\w.-]+)\])?\s*(?P<day>\d{1,2})\s+(?P<month>[A-Z][a-z]{2})\s+(?P<year>\d{4})"
)
# Fractions of the page's height: the first is margin in any layout, the second only in generous ones.
_MARGIN = 0.085
_WIDE_MARGIN = 0.2
_LEAST_LINE_NUMBERS = 3
_LEAST_IN_GUTTER = 8
_PROSE = 25  # Characters in a run; a table's cells have fewer.


def read_stamp(line: Line) -> re.Match[str] | None:
    """The stamp runs up the margin. The same words set level are a citation."""
    return _STAMP.search(line.text) if line.angle else None


def page_lines(pages: list[Page]) -> list[list[Line]]:
    """Each page's lines, without margin line numbers."""
    left, right = _text_edges(pages)
    counted: set[int] = set()
    for page in pages:
        numbers = [run for run in page.runs if run.text.isdecimal() and len(run.text) < 6]
        margins = [run for run in numbers if run.right < left], [run for run in numbers if run.left > right]
        columns = [margin for margin in margins if _counts_lines(margin) or _counts_on(margin, counted)]
        found = [run for column in [*columns, _in_gutter(numbers, page.runs)] for run in column]
        counted = {int(run.text) for run in found}
        unwanted = {id(run) for run in found if not _is_page_number(page, run, counted)}
        if unwanted:
            page.runs = [run for run in page.runs if id(run) not in unwanted]
    return [read_lines(page) for page in pages]


def paper_lines(pages: list[Page]) -> list[Line]:
    """Every line that is not furniture, in order."""
    lines = page_lines(pages)
    alike: defaultdict[tuple[str, bool], list[Line]] = defaultdict(list)
    for page, on_page in zip(pages, lines, strict=True):
        for at_top in (True, False):
            for line in _edge_lines(page, on_page, at_top):
                alike[re.sub(r"[\d\s]", "", line.text), at_top].append(line)
    repeats = 2 if len(pages) < 6 else 3
    furniture = {
        line
        for (words, _), group in alike.items()
        if not words or len({line.page for line in group}) >= repeats
        for line in group
    }
    furniture |= _numbered_heads([line for group in alike.values() for line in group], repeats)
    return [line for on_page in lines for line in on_page if line not in furniture and not read_stamp(line)]


def _numbered_heads(at_edges: list[Line], repeats: int) -> set[Line]:
    """A head that names the current section changes its words, but keeps its place and counts the pages."""
    alike: defaultdict[tuple[int, int], set[Line]] = defaultdict(set)
    for line in at_edges:
        words = line.text.split()
        for word in (words[0], words[-1]) if line.is_spread() else ():
            if word.isdecimal() and len(word) < 6:
                alike[int(word) - line.page, round(line.baseline)].add(line)
    return {line for group in alike.values() if len(group) >= repeats for line in group}


def _text_edges(pages: list[Page]) -> tuple[float, float]:
    """Where the text block starts and ends, leaving out the few runs that stick out of it."""
    runs = [run for page in pages for run in page.runs if len(run.text) > 2 and not run.angle]
    runs = [run for run in runs if not run.text.isdecimal() for _ in range(1 + len(run.text) // 10)]
    if not runs:
        return 0, 0
    stray = len(runs) // 30
    return sorted(run.left for run in runs)[stray], sorted(run.right for run in runs)[-1 - stray]


def _in_gutter(numbers: list[Run], runs: list[Run]) -> list[Run]:
    """Numbers one above the other between two columns, where a table's or a listing's would have text cross them."""
    edges = Counter([round(run.right) for run in numbers])
    for edge, count in edges.most_common(3):
        if count >= _LEAST_IN_GUTTER and _counts_lines(column := [run for run in numbers if round(run.right) == edge]):
            crossing = sum(run.left < edge - 1 < run.right for run in runs) - count
            prose = [run for run in runs if len(run.text) > _PROSE]
            beside = min(sum(run.right < edge for run in prose), sum(run.left > edge for run in prose))
            if crossing < count / 2 and beside > count / 3:
                return column
    return []


def _counts_lines(numbers: list[Run]) -> bool:
    steps = Counter(int(after.text) - int(before.text) for before, after in pairwise(numbers))
    return len(numbers) >= _LEAST_LINE_NUMBERS and max(steps[1], steps[5]) >= len(numbers) / 2


def _counts_on(numbers: list[Run], on_page_before: set[int]) -> bool:
    """A last page may have too few lines to show the pattern by itself."""
    return bool(numbers) and int(numbers[0].text) - 1 in on_page_before


def _is_page_number(page: Page, run: Run, counted: set[int]) -> bool:
    depth = min(page.top - run.baseline, run.baseline - page.bottom)
    return depth < _MARGIN * (page.top - page.bottom) and not counted & {int(run.text) - 1, int(run.text) + 1}


def _edge_lines(page: Page, lines: list[Line], at_top: bool) -> list[Line]:
    """The lines in a margin, or near it and set apart from the text."""

    def depth(line: Line) -> float:
        return page.top - line.baseline if at_top else line.baseline - page.bottom

    height = page.top - page.bottom
    inward = sorted((line for line in lines if not line.angle), key=depth)
    for count, (line, following) in enumerate(pairwise(inward[:4]), 1):
        if _MARGIN * height <= depth(line) < _WIDE_MARGIN * height and depth(following) - depth(line) > 2 * line.size:
            return inward[:count]
    return [line for line in inward if depth(line) < _MARGIN * height]
