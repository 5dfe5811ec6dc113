"""The year and DOI that a publisher prints around a first page, as opposed to those that the paper cites."""

import re

from viva.library.pdf.lines import Line

_YEAR = r"\b(19[5-9]\d|20\d\d)\b"
# Most trusted first.
_YEAR_CUES = [
    re.compile(cue + r".{0,60}?" + _YEAR, re.IGNORECASE)
    for cue in (
        r"(?:^|[;,.] )published(?: online)?:?(?= \d| [A-Z][a-z]+ \d| as | in | at )",
        r"(?:©|copyright|\bc(?= \d{4} ))",
        r"\b(?:conference|proceedings|workshop|symposium|journal|transactions|volume|vol\.)",
        r"\b(?:accepted|preprint|dated?|submitted|received)\b",
    )
]
_DATE = re.compile(r"(?:\d{1,2} )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* (?:\d{1,2}, )?" + _YEAR)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")
_DOI_LABEL = re.compile(r"(digital object identifier|doi|https?://(dx\.)?doi\.org/|[\s:])*", re.IGNORECASE)
_CITES = re.compile(
    r"^(\^|\[\d|[∗*†‡])|\b(data(set)?|code|software|see|available|version|correction|erratum)\b", re.IGNORECASE
)
_ARCHIVES = ("10.5281/", "10.6084/", "10.5061/", "10.17632/", "10.7910/")  # Zenodo and the like hold a paper's data.


def read_year(lines: list[Line], size: float) -> int | None:
    around = [line.text for line in _imprint(lines, size)]
    cued = (cue.search(text) for cue in _YEAR_CUES for text in around)
    found = next(filter(None, cued), None) or next(filter(None, (_DATE.fullmatch(line.text) for line in lines)), None)
    return int(found[1]) if found else None


def read_doi(lines: list[Line], size: float) -> str | None:
    """A DOI that stands alone with its label, or in a head or foot. Two that differ leave it unknown."""
    edges = _edges(lines)
    imprint = _imprint(lines, size)
    found = set()
    for before, line in zip([None, *lines], lines, strict=False):
        match = _DOI.search(line.text)
        if not match or _CITES.search(line.text[: match.start()]) or match[0].startswith(_ARCHIVES):
            continue
        alone = _DOI_LABEL.fullmatch(line.text[: match.start()]) and not (before and _leads_to(before, line))
        above_title = line.baseline > _largest(lines).baseline
        if alone or above_title or (line in edges and line in imprint):
            found.add(match[0].rstrip(".,;)").lower())
    return found.pop() if len(found) == 1 else None


def _leads_to(before: Line, line: Line) -> bool:
    """Whether the DOI only wrapped onto a line of its own, from a citation or a sentence."""
    adjacent = before.size == line.size and 0 < before.baseline - line.baseline < 1.5 * line.size
    return adjacent and bool(_CITES.search(before.text) or re.search(r"\b[a-z]+:?$|\d{4}[.,]$", before.text))


def _largest(lines: list[Line]) -> Line:
    """The title, as a rule. A drop cap is no larger than its line."""
    return max(lines, key=lambda line: line.size)


def _edges(lines: list[Line]) -> list[Line]:
    downward = sorted(lines, key=lambda line: -line.baseline)
    return downward[:3] + downward[-3:]


def _imprint(lines: list[Line], size: float) -> list[Line]:
    """Lines in small print or set apart at the head or foot, but for footnotes and references."""
    references = next((place for place, line in enumerate(lines) if line.text.lower() == "references"), len(lines))
    head = _largest(lines).baseline
    foot = min(lines, key=lambda line: line.baseline)
    apart = all(line is foot or line.baseline - foot.baseline > 2.5 * size for line in lines)
    return [
        line
        for line in lines[:references]
        if (line.size < 0.95 * size or line.baseline > head or (line is foot and apart))
        and not line.text.startswith(("^", "["))
    ]
