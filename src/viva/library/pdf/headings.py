"""Finding the lines that open sections, and telling the paper from its references and appendices."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from viva.library.pdf.document import SectionKind
from viva.library.pdf.lines import Line, body_size

_NUMBER = r"(?:\d{1,2}|[IVX]{1,5}|[A-Z])\.?\s+"
_NUMBERED = re.compile(_NUMBER + r"[A-Z\d]")
_SUBSECTION = re.compile(r"(\d+|[A-Z])\.\d")
_REFERENCES = re.compile(
    rf"({_NUMBER})?(references?( and notes| cited| list)?|bibliography|(literature|works) cited)[.:]?", re.IGNORECASE
)
_APPENDIX = re.compile(
    rf"({_NUMBER})?((technical |online )?appendi(x|ces)|supplementa(ry|l)|supporting information)\b", re.IGNORECASE
)
_USUAL = re.compile(
    rf"({_NUMBER})?(introduction|background|related work|(materials and )?methods?|experiments|results|discussion"
    r"|conclusions?|limitations)\.?",
    re.IGNORECASE,
)
_UNNUMBERED = re.compile(r"abstract|acknowledge?ments?\.?", re.IGNORECASE)
_BYLINE = re.compile(r"[,^∗*†@]| [A-Z]\. ")
_SMALL_CAPITALS = re.compile(r"CSC|^SFCC|Caps|SC$")
_LONGEST = 110


def find_headings(lines: list[Line]) -> dict[Line, SectionKind]:
    """The first line of each top-level heading, with the kind of section that it opens."""
    size = body_size(lines)
    prominent = [line for line in lines if _stands_out(line, size)]
    styles = _heading_styles(prominent)
    headings: dict[Line, SectionKind] = {}
    kind = SectionKind.BODY
    candidates = set(prominent)
    for before, line in pairwise(lines):
        if _REFERENCES.fullmatch(line.text) and (line in candidates or abs(line.size - size) < 0.3):
            kind = SectionKind.REFERENCES
        elif line not in candidates or (runs_on(before, line) and not _NUMBERED.match(line.text)):
            continue
        elif _APPENDIX.match(line.text) and line.page > 1:
            kind = SectionKind.APPENDIX
        elif not _is_heading(line, styles, size):
            continue
        elif kind is SectionKind.REFERENCES:
            kind = SectionKind.APPENDIX
        headings[line] = kind
    return _without_byline(headings)


def _without_byline(headings: dict[Line, SectionKind]) -> dict[Line, SectionKind]:
    """Authors' names are often set like headings, above the first usual one."""
    usual = (line for line in headings if _USUAL.fullmatch(line.text) or _UNNUMBERED.fullmatch(line.text))
    first = next((line for line in usual if line.page == 1), None)
    byline = [
        line for line in takewhile(lambda line: line is not first, headings) if first and _BYLINE.search(line.text)
    ]
    return {line: kind for line, kind in headings.items() if line not in byline}


def runs_on(before: Line, line: Line) -> bool:
    """Whether `line` is the second line of a heading or title."""
    close = before.page == line.page and 0 < before.baseline - line.baseline < 1.4 * line.size
    return close and _style(before) == _style(line) and (line.bold or before.text.isupper() == line.text.isupper())


def _style(line: Line) -> tuple[str, float]:
    return line.font, line.size


def _stands_out(line: Line, size: float) -> bool:
    if line.angle or len(line.text) > _LONGEST or line.size < 0.85 * size:
        return False
    prominent = line.size > 1.08 * size or line.text.isupper() or line.bold or _is_small_capitals(line)
    return prominent and bool(re.search(r"[^\W\d]{3}", line.text)) and not _has_page_number(line)


def _is_small_capitals(line: Line) -> bool:
    return bool(_SMALL_CAPITALS.search(line.runs[-1].font) and _SMALL_CAPITALS.search(line.font))


def _has_page_number(line: Line) -> bool:
    """An entry in a list of contents looks like the heading that it names, but for a number set far to its right."""
    return line.text[-1].isdecimal() and line.is_spread()


def _heading_styles(prominent: list[Line]) -> set[tuple[str, float]]:
    """Headings look like those that most papers have. Figure labels, however bold, come in other fonts."""
    usual = [line for line in prominent if _USUAL.fullmatch(line.text) or _REFERENCES.fullmatch(line.text)]
    numbered = [line for line in usual if _NUMBERED.match(line.text)]
    lines = numbered or usual or [line for line in prominent[1:] if line.bold or _NUMBERED.match(line.text)]
    return {style for style, _ in Counter(map(_style, lines)).most_common(1)}


def _is_heading(line: Line, styles: set[tuple[str, float]], size: float) -> bool:
    if _UNNUMBERED.fullmatch(line.text):
        return True
    if _style(line) not in styles or _SUBSECTION.match(line.text) or line.text[0].islower():
        return False
    # Where headings are no larger than the text, a bold phrase or a table's head looks the same.
    return line.size > 1.08 * size or bool(_NUMBERED.match(line.text) or _USUAL.fullmatch(line.text))
