"""Finding a quote in its source, in the source's own words and with its page."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Self

from rapidfuzz import fuzz

from viva.evidence.cuts import CONTEXT, is_clean_cut, same_wording
from viva.evidence.folding import Folded, fold
from viva.evidence.gaps import interruptions
from viva.evidence.sentences import Span, sentence_spans
from viva.library.pdf.document import Document, SectionKind

# Out of 100. A changed word or two scores far above this; shared vocabulary alone seldom reaches it.
_NEAR = 70
# How far a quote may run on each side of a gap, in characters.
_REACH = 1500
_NO_GAP = (0, 0)
_ENCLOSED = re.compile(r"""\A["“‘'«]\s*(.*?)\s*["”’'»]\Z""", re.DOTALL)
_HEADING = re.compile(r"(?:[^\n]{1,60}\n(?=[A-Z]))+")
_CLOSING_MARK = re.compile(r"(?<!\.)[.,;:]\Z")
# A raised number after a word or a clause. After a short symbol such as cm or x, it is a power.
_FOOTNOTE_MARK = re.compile(r"(?:(?<=[a-zA-Z]{4})|(?<=[^\d\s][.,;:”]))\^\d{1,2}(?!\w)")


@dataclass(frozen=True)
class Match:
    """`text` is the source's own wording on one line. `start` and `end` are offsets in the source's text."""

    text: str
    page: int | None
    last_page: int | None
    start: int
    end: int
    in_references: bool


@dataclass(frozen=True)
class _Reading:
    """A run of the source's text with one stretch, which may be empty, left out."""

    folded: Folded
    start: int
    gap: Span

    def span(self, start: int, end: int) -> Span:
        """Offsets in this reading as offsets in the source."""
        cut, length = self.gap[0] - self.start, self.gap[1] - self.gap[0]
        return self.start + start + length * (start >= cut), self.start + end + length * (end > cut)

    def is_needed_for(self, start: int, end: int) -> bool:
        """What lies wholly on one side of a gap is found in the plain text, where it has all its context."""
        return self.gap == _NO_GAP or start < self.gap[0] - self.start < end


class Source:
    """A text that quotes are checked against. Build it once, and ask it many times."""

    def __init__(self, text: str, document: Document | None) -> None:
        self._text = text
        self._document = document
        self._gaps = interruptions(document) if document else []

    @classmethod
    def of_document(cls, document: Document) -> Self:
        return cls(document.text, document)

    @classmethod
    def of_text(cls, text: str) -> Self:
        return cls(text, None)

    def find(self, quote: str) -> Match | None:
        """Where the source says just this, in its own text if it can be, or else in its reference list."""
        cited = None
        for match in self._matches(quote.strip()):
            if not match.in_references:
                return match
            cited = cited or match
        return cited

    def closest(self, quote: str) -> Match | None:
        """The whole sentences that a near miss was most likely taken from."""
        key = fold(quote).key
        if not any(char.isalnum() for char in key):
            return None
        near = []
        for reading in self._readings:
            found = fuzz.partial_ratio_alignment(key, reading.folded.key, score_cutoff=_NEAR)
            if found and len(reading.folded.key) >= len(key) * _NEAR / 100:
                span = _whole_sentences(reading.folded, found.dest_start, found.dest_end)
                if reading.is_needed_for(*span):
                    near.append((found.score, self._match(reading, *span)))
        return max(near, key=lambda pair: (pair[0], not pair[1].in_references))[1] if near else None

    def passage(self, match: Match, around: int = 350) -> str:
        """The match with up to `around` characters on each side, on one line."""
        low, high = max(0, match.start - around), match.end + around
        starts, ends = self._sentence_edges
        first = starts[bisect_left(starts, low) : bisect_right(starts, match.start)][:1]
        last = ends[bisect_left(ends, match.end) : bisect_right(ends, high)][-1:]
        before = self._text[first[0] : match.start] if first else re.sub(r"\A\S*", "", self._text[low : match.start])
        after = self._text[match.end : last[0]] if last else re.sub(r"\S*\Z", "", self._text[match.end : high])
        return _one_line(before + match.text + after)

    @cached_property
    def _sentence_edges(self) -> tuple[list[int], list[int]]:
        spans = sentence_spans(self._text)
        return [start for start, _ in spans], [end for _, end in spans]

    @cached_property
    def _readings(self) -> list[_Reading]:
        """The text as it stands, then the text around each gap with the gap closed."""
        readings = [_Reading(fold(self._text), 0, _NO_GAP)]
        for gap in [*self._gaps, *(mark.span() for mark in _FOOTNOTE_MARK.finditer(self._text))]:
            start = max(0, gap[0] - _REACH)
            text = self._text[start : gap[0]] + self._text[gap[1] : gap[1] + _REACH]
            readings.append(_Reading(fold(text), start, gap))
        return readings

    def _matches(self, quote: str) -> Iterator[Match]:
        for wanted, reading in product(_wordings(quote), self._readings):
            for start, end in reading.folded.occurrences(wanted.key):
                if not reading.is_needed_for(start, end):
                    continue
                low, high = reading.span(start, end)
                found = fold(reading.folded.text[start:end])
                if same_wording(wanted, found) and is_clean_cut(self._before(low), found.text, self._after(high)):
                    yield self._match(reading, start, end)

    def _before(self, offset: int) -> str:
        """The words that a reader meets just before `offset`, which may lie on the far side of a gap."""
        low = max(0, offset - CONTEXT)
        for start, end in self._gaps:
            if low < end <= offset:
                return self._text[max(0, start - CONTEXT) : start] + self._text[end:offset]
        return self._text[low:offset]

    def _after(self, offset: int) -> str:
        for start, end in self._gaps:
            if offset <= start < offset + CONTEXT:
                return self._text[offset:start] + self._text[end : end + CONTEXT]
        return self._text[offset : offset + CONTEXT]

    def _match(self, reading: _Reading, start: int, end: int) -> Match:
        text = _one_line(reading.folded.text[start:end])
        start, end = reading.span(start, end)
        if self._document is None:
            return Match(text, None, None, start, end, in_references=False)
        in_references = any(
            section.kind is SectionKind.REFERENCES and section.start <= start < section.end
            for section in self._document.sections
        )
        return Match(text, self._document.page_at(start), self._document.page_at(end - 1), start, end, in_references)


def _wordings(quote: str) -> list[Folded]:
    """The quote as given, then without the marks that a writer puts around a quote and at its end."""
    bare = _ENCLOSED.sub(r"\1", quote)
    wordings = (fold(wording) for wording in dict.fromkeys([quote, bare, _CLOSING_MARK.sub("", bare)]))
    return [wording for wording in wordings if any(char.isalnum() for char in wording.key)]


def _whole_sentences(folded: Folded, first: int, last: int) -> Span:
    # An alignment is as long as the quote, so where words were added it spills into the neighbouring sentences.
    spill = (last - first) // 8
    start, end = folded.span(first + spill, last - spill)
    touched = [(low, high) for low, high in sentence_spans(folded.text) if low < end and start < high]
    # A heading has no full stop, and so runs into the sentence below it.
    low = touched[0][0]
    heading = _HEADING.match(folded.text, low, start + 1)
    return heading.end() if heading else low, touched[-1][1]


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"(?<=\w[-‐])\n(?=\w)|\u00ad\n?", "", text).split())
