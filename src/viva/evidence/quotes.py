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
from viva.evidence.readings import Reading, citations, note_marks, remainder
from viva.evidence.sentences import Span, sentence_spans
from viva.library.pdf.document import Document, SectionKind

# Out of 100. A changed word or two scores far above this; shared vocabulary alone seldom reaches it.
_NEAR = 70
_ENCLOSED = re.compile(r"""\A["“‘'«]\s*(.*?)\s*["”’'»]\Z""", re.DOTALL)
_HEADING = re.compile(r"(?:[^\n]{1,60}\n(?=[A-Z]))+")
_CLOSING_MARK = re.compile(r"(?<!\.)[.,;:]\Z")


@dataclass(frozen=True)
class Match:
    """`text` is the source's own wording on one line. `start` and `end` are offsets in the source's text.

    `skipped` are the interruptions between them, such as a footnote, that are no part of the quote.
    """

    text: str
    page: int | None
    last_page: int | None
    start: int
    end: int
    in_references: bool
    skipped: tuple[Span, ...] = ()

    @property
    def spans(self) -> list[Span]:
        """The stretches of the source's text that are quoted."""
        return remainder((self.start, self.end), list(self.skipped))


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
        for reading, gaps in self._unabridged:
            found = fuzz.partial_ratio_alignment(key, reading.folded.key, score_cutoff=_NEAR)
            if found and len(reading.folded.key) >= len(key) * _NEAR / 100:
                span = _whole_sentences(reading.folded, found.dest_start, found.dest_end)
                near.append((found.score, self._match(reading.span(*span), gaps)))
        best = max(near, key=lambda pair: (pair[0], not pair[1].in_references, bool(pair[1].skipped)), default=None)
        return best[1] if best else None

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
    def _unabridged(self) -> list[tuple[Reading, list[Span]]]:
        """The text as it stands, then with its gaps closed. Each reading comes with the gaps that it skips."""
        return [(Reading(self._text, gaps), gaps) for gaps in ([[], self._gaps] if self._gaps else [[]])]

    @cached_property
    def _abridged(self) -> list[tuple[Reading, list[Span]]]:
        """The same without the note marks, the citations, or both."""
        marks, cited = note_marks(self._text), citations(self._text)
        choices = [marks, cited, marks + cited] if marks and cited else [marks + cited]
        return [
            (Reading(self._text, gaps + dropped), gaps)
            for dropped in choices
            if dropped
            for _, gaps in self._unabridged
        ]

    def _matches(self, quote: str) -> Iterator[Match]:
        for wanted, (reading, gaps) in product(_wordings(quote), self._unabridged + self._abridged):
            for start, end in reading.folded.occurrences(wanted.key):
                low, high = reading.span(start, end)
                found = fold(reading.folded.text[start:end])
                if same_wording(wanted, found) and is_clean_cut(self._before(low), found.text, self._after(high)):
                    yield self._match((low, high), gaps)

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

    def _match(self, span: Span, gaps: list[Span]) -> Match:
        start, end = span
        skipped = [(low, high) for low, high in gaps if start < low and high < end]
        text = _one_line("".join(self._text[low:high] for low, high in remainder(span, skipped)))
        if self._document is None:
            return Match(text, None, None, start, end, in_references=False)
        in_references = any(
            section.kind is SectionKind.REFERENCES and section.start <= start < section.end
            for section in self._document.sections
        )
        pages = self._document.page_at(start), self._document.page_at(end - 1)
        return Match(text, *pages, start, end, in_references, tuple(skipped))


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
