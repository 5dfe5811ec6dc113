"""Where a footnote, a float or a page's edge stands in the middle of a sentence."""

import re
from itertools import pairwise

from viva.evidence.sentences import Span
from viva.library.pdf.document import Document

# A page of floats, with the footnotes of the page before it.
_LONGEST_GAP = 6000
_STOP = r"""(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!Fig)(?<!\bvs)[.!?]["”’')\]]*(?:\^\d+)?"""
_FINISHED = re.compile(rf"(?:{_STOP}|:)\s*\Z")
_SENTENCE_END = re.compile(rf"(?:[a-z]{{3}}|[\])%]){_STOP}(?!\S)")
_GOES_ON_UNMARKED = re.compile(rf"{_STOP}\n[a-z]{{2,}}[ ,.]")
_CAPTION = r"(?i:fig\.|figure|tab\.|table|algorithm|listing) ?[A-Z]?\.?[\dIVX]+(?: ?[:.|]| [A-Z]|$)"
_FOOTNOTE = r"(?:\^\d{1,2}|\^?[*∗†‡§¹²³]+) ?[^\W\d]{2}|(?:\^\d{1,2} ?|\d)[A-Z][a-z ]"
_ASIDE = re.compile(f"^(?:{_CAPTION}|{_FOOTNOTE})", re.MULTILINE)
_WORD = re.compile(r"(?<!\S)[a-z]{2,}[,;.]?(?!\S)")
_IMPRINT = re.compile(r"©|\b(?:(?:19|20)\d\d|Preprint|Correspond\w+|Copyright)\b")


def interruptions(document: Document) -> list[Span]:
    """The stretches that a quote may leave out: each runs from a break in mid-sentence to where the prose goes on.

    No prose is ever skipped, so the two sides of a gap belong to one sentence.
    """
    pieces = list(pairwise(sorted({0, *document.breaks, len(document.text)})))
    gaps = []
    for index, (before, start) in enumerate(pieces):
        end = (
            _resumption(document, pieces[index + 1 :]) if _stops_in_mid_sentence(document.text[before:start]) else None
        )
        if end and _is_interruption(document, start, end):
            gaps.append((start, end))
    return gaps


def _resumption(document: Document, pieces: list[Span]) -> int | None:
    """Where the first of these pieces that is prose begins, unless that is in doubt."""
    caption_is_open = caption_wrapped = False
    for start, end in pieces:
        piece = document.text[start:end].strip()
        if caption_is_open:
            # This is the rest of the caption only if it ends, and a sentence is plainly still waiting after it.
            if not _FINISHED.search(piece[-40:]):
                return None
            caption_wrapped = True
        elif not (_can_be_skipped(piece) or _is_imprint(document, start, end)):
            return start if _opens_with_prose(piece) and (piece[0].islower() or not caption_wrapped) else None
        caption_is_open = bool(re.match(_CAPTION, piece.rpartition("\n")[2])) and not _FINISHED.search(piece[-40:])
    return None


def _is_interruption(document: Document, start: int, end: int) -> bool:
    """A displayed equation or a list has no caption or note mark: it is part of its sentence."""
    if end - start > _LONGEST_GAP or any(start <= section.start <= end for section in document.sections):
        return False
    return bool(_ASIDE.search(document.text[start:end])) or _is_imprint(document, start, end)


def _is_imprint(document: Document, start: int, end: int) -> bool:
    """The venue's line at the foot of the first page, which has no mark."""
    piece = document.text[start:end]
    stands_alone = document.text[start - 1] == "\n" and not piece[:1].islower() and document.text[end:][:1].islower()
    return end in document.page_starts[1:2] and stands_alone and len(piece) < 300 and bool(_IMPRINT.search(piece))


def _stops_in_mid_sentence(piece: str) -> bool:
    last_line = piece.strip().rpartition("\n")[2]
    return not _FINISHED.search(last_line[-40:]) and not _ASIDE.match(last_line) and _is_prose(last_line)


def _opens_with_prose(piece: str) -> bool:
    return not _ASIDE.match(piece) and _is_prose(piece.strip().partition("\n")[0])


def _can_be_skipped(piece: str) -> bool:
    """A float or a footnote: labels or cells, then perhaps a caption or a note, with no prose running on below it."""
    labels = _ASIDE.split(piece, maxsplit=1)[0]
    return not (_is_prose(labels) or _GOES_ON_UNMARKED.search(piece) or _stops_in_mid_sentence(piece))


def _is_prose(text: str) -> bool:
    return bool(_SENTENCE_END.search(text)) or any(len(_WORD.findall(line)) >= 5 for line in text.splitlines())
