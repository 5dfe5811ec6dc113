"""The ways to read a text aloud: with or without what interrupts a sentence, note marks and citations."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from viva.evidence.folding import Folded, fold
from viva.evidence.sentences import Span

_NUMBERS = r"\d{1,3}(?:\ ?[-–,;]\ ?\d{1,3})*"
# A raised number after a word or a clause. After a short symbol such as cm or x, it is a power.
_NOTE_MARK = re.compile(
    rf"""(?:(?<=[a-zA-Z]{{4}})|(?<=\S[.,;:”]))
    (?:\^(?:\d{{1,3}}(?:[-–,]\d{{1,3}})*(?!\w)|\{{{_NUMBERS}\}})|[∗*†‡](?=[\s.,;:]))""",
    re.VERBOSE,
)
_WORK = r"(?:(?:van|von|de)\ )?[A-Z][^\s\d,;()]+(?:\ et\ al\.|,?\ (?:and|&)\ [A-Z][^\s\d,;()]+)?,?\ (?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    rf"\ ?(?:\[(?!0){_NUMBERS}\](?:[-–,]\ ?\[{_NUMBERS}\])*|[(\[]{_WORK}(?:[;,]\ (?:{_WORK}|\d{{4}}[a-z]?))*[)\]])",
    re.VERBOSE,
)
# After these, brackets are a noun or an interval: "compared to [3] ours is slow" is not "compared to ours is slow".
_NEEDS_ITS_OBJECT = re.compile(
    r"(?:\b(?:in|of|by|to|from|with|on|for|than|as|like|unlike|and|or|but|not|over|against|versus|see|following"
    r"|except|is|are|range|interval|within|between|\w*(?:perform|beat|surpass|exceed)\w*|\w)|[^\w)”’%.])\Z",
    re.IGNORECASE,
)


class Reading:
    """A source's text with some stretches left out."""

    def __init__(self, source: str, omitted: list[Span]) -> None:
        self._source = source
        self._kept = remainder((0, len(source)), omitted)
        self._starts = [0, *accumulate(end - start for start, end in self._kept)]

    @cached_property
    def folded(self) -> Folded:
        return fold("".join(self._source[start:end] for start, end in self._kept))

    def span(self, start: int, end: int) -> Span:
        """Offsets in this reading as offsets in the source."""
        return self._in_source(start), self._in_source(end - 1) + 1

    def _in_source(self, offset: int) -> int:
        part = bisect_right(self._starts, offset) - 1
        return self._kept[part][0] + offset - self._starts[part]


def remainder(whole: Span, omitted: list[Span]) -> list[Span]:
    """The parts of `whole` that none of `omitted` covers."""
    start, end = whole
    parts = []
    for low, high in sorted(omitted):
        parts.append((start, min(low, end)))
        start = max(start, high)
    return [(low, high) for low, high in [*parts, (start, end)] if low < high]


def note_marks(text: str) -> list[Span]:
    return [mark.span() for mark in _NOTE_MARK.finditer(text)]


def citations(text: str) -> list[Span]:
    """Those that the sentence can do without."""
    found = (citation.span() for citation in _CITATION.finditer(text))
    return [(start, end) for start, end in found if not _NEEDS_ITS_OBJECT.search(text[max(0, start - 24) : start])]
