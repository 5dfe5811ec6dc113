"""Where a footnote, a float or a page's edge stands in the middle of a sentence."""

import re
from itertools import pairwise

from viva.evidence.sentences import Span
from viva.library.pdf.document import Document
from viva.library.pdf.words import Vocabulary

# A page of floats, with the footnotes of the page before it.
_LONGEST_GAP = 6000
_LONGEST_TITLE = 60
_STOP = r"""(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!Fig)(?<!\bvs)[.!?]["”’')\]]*(?:\^\d+)?"""
_FINISHED = re.compile(rf"(?:{_STOP}|:)\s*\Z")
_SENTENCE_END = re.compile(rf"(?:[a-z]{{3}}|[\])%]){_STOP}(?!\S)")
_GOES_ON_UNMARKED = re.compile(rf"{_STOP}\n[a-z]{{2,}}[ ,.]")
_CAPTION = r"(?i:fig\.|figure|tab\.|table|algorithm|listing) ?[A-Z]?\.?[\dIVX]+(?: ?[:.|]| [A-Z]|$)"
_FOOTNOTE = r"(?:\^\d{1,2}|\^?[*∗†‡§¹²³]+) ?[^\W\d]{2}|(?:\^\d{1,2} ?|\d)[A-Z][a-z ]"
_ASIDE = re.compile(f"^(?:{_CAPTION}|{_FOOTNOTE})", re.MULTILINE)
_CAPTION_LINE = re.compile(f"^{_CAPTION}", re.MULTILINE)
_OPENING_WORDS = re.compile(r"[A-Z]\S*(?: \S+)* [a-z][a-z-]*,?")
_DANGLING = re.compile(r"(?:[,;-]|\b(?:an?|the|of|in|on|at|to|by|for|from|with|and|or|is|are|that))\Z")
_EQUATION = re.compile(r"[=≤≥∈≈]|\(\d{1,3}\)\Z")
_WORD = re.compile(r"(?<!\S)[a-z]{2,}[,;.]?(?!\S)")
_IMPRINT = re.compile(r"©|\b(?:(?:19|20)\d\d|Preprint|Correspond\w+|Copyright)\b")


def interruptions(document: Document) -> list[Span]:
    """The stretches that a quote may leave out: each runs from a break in mid-sentence to where the prose goes on.

    No prose is ever skipped, so the two sides of a gap belong to one sentence.
    """
    pieces = list(pairwise(sorted({0, *document.breaks, len(document.text)})))
    gaps: list[Span] = []
    for index, (before, start) in enumerate(pieces):
        piece = document.text[before:start]
        sure = _stops_in_mid_sentence(piece)
        if (gaps and start < gaps[-1][1]) or not (sure or _opens_a_paragraph(piece)):
            continue
        end = _resumption(document, pieces[index + 1 :])
        if end and (sure or document.text[end].islower()) and _is_interruption(document, start, end):
            gaps.append((start, end))
    return _with_hyphens(document.text, gaps)


def _with_hyphens(text: str, gaps: list[Span]) -> list[Span]:
    """Where a gap cuts a word, the typesetter's hyphen is part of the gap."""
    cutting = [(start, end) for start, end in gaps if text.endswith("-\n", 0, start)]
    vocabulary = Vocabulary([text] if cutting else [])
    mended = {
        start
        for start, end in cutting
        if vocabulary.splits_a_word(text[max(0, start - 40) : start - 1], text[end : end + 40])
    }
    return [(start - 2 * (start in mended), end) for start, end in gaps]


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
        elif not (
            _can_be_skipped(piece)
            or any(test(document, start, end) for test in (_is_imprint, _is_labels, _ends_a_note))
        ):
            return start if _opens_with_prose(piece) and (piece[0].islower() or not caption_wrapped) else None
        caption_is_open = _is_open_caption(piece.rpartition("\n")[2])
    return None


def _is_open_caption(line: str) -> bool:
    """A caption that is a short title needs no full stop."""
    label = re.match(_CAPTION, line)
    if not label or _FINISHED.search(line[-40:]):
        return False
    return len(line) > _LONGEST_TITLE or bool(_SENTENCE_END.search(line, label.end()) or _DANGLING.search(line[-12:]))


def _is_interruption(document: Document, start: int, end: int) -> bool:
    """A displayed equation or a list has no caption or note mark: it is part of its sentence."""
    if end - start > _LONGEST_GAP or any(start <= section.start <= end for section in document.sections):
        return False
    skipped = document.text[start:end]
    last_line = skipped.strip().rpartition("\n")[2]
    # A capital after a line of words that is no caption or note opens a new paragraph, perhaps under a heading.
    if document.text[end].isupper() and last_line[-1:].isalpha() and not _ASIDE.match(last_line):
        return False
    if (
        _EQUATION.search(skipped.partition("\n")[0])
        and not _ASIDE.match(skipped)
        and not _is_labels(document, start, end)
    ):
        return False
    return bool(_ASIDE.search(skipped)) or _is_imprint(document, start, end) or _ends_a_note(document, start, end)


def _ends_a_note(document: Document, start: int, end: int) -> bool:
    """The rest of a footnote that did not fit on the page before. It has no mark, but is in the note's type."""
    if not any(low <= start and end <= high for low, high in document.other_type):
        return False
    earlier = (document.text[low:high] for low, high in document.other_type if start - _LONGEST_GAP < high <= start)
    notes = [line for text in earlier for line in text.splitlines() if re.match(_FOOTNOTE, line)]
    return bool(notes) and _is_prose(notes[-1]) and not _FINISHED.search(notes[-1][-40:])


def _is_labels(document: Document, start: int, end: int) -> bool:
    """Words in another type than the text's, up to a caption, are a figure's however much they read like prose."""
    caption = _CAPTION_LINE.search(document.text, start, start + _LONGEST_GAP)
    if not caption or not any(low <= start < caption.start() <= high for low, high in document.other_type):
        return False
    return end <= caption.start() or _can_be_skipped(document.text[caption.start() : end].strip())


def _is_imprint(document: Document, start: int, end: int) -> bool:
    """The venue's line at the foot of the first page, which has no mark."""
    piece = document.text[start:end]
    stands_alone = document.text[start - 1] == "\n" and not piece[:1].islower() and document.text[end:][:1].islower()
    return end in document.page_starts[1:2] and stands_alone and len(piece) < 300 and bool(_IMPRINT.search(piece))


def _stops_in_mid_sentence(piece: str) -> bool:
    last_line = piece.strip().rpartition("\n")[2]
    return not _FINISHED.search(last_line[-40:]) and not _ASIDE.match(last_line) and _is_prose(last_line)


def _opens_a_paragraph(piece: str) -> bool:
    """Its last line has too few words to be known as prose, but begins a sentence after a finished one."""
    before, _, last_line = piece.strip().rpartition("\n")
    return bool(_FINISHED.search(before[-40:]) and _OPENING_WORDS.fullmatch(last_line)) and not _ASIDE.match(last_line)


def _opens_with_prose(piece: str) -> bool:
    return not _ASIDE.match(piece) and _is_prose(piece.strip().partition("\n")[0])


def _can_be_skipped(piece: str) -> bool:
    """A float or a footnote: labels or cells, then perhaps a caption or a note, with no prose running on below it."""
    labels = _ASIDE.split(piece, maxsplit=1)[0]
    return not (_is_prose(labels) or _GOES_ON_UNMARKED.search(piece) or _stops_in_mid_sentence(piece))


def _is_prose(text: str) -> bool:
    return bool(_SENTENCE_END.search(text)) or any(len(_WORD.findall(line)) >= 5 for line in text.splitlines())
