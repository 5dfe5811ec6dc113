"""Where a footnote, a float or a page's edge stands in the middle of a sentence."""

import re
from collections.abc import Sequence
from itertools import pairwise

from viva.evidence.sentences import Span

# A page of floats, with the footnotes of the page before it.
_LONGEST_GAP = 6000
_STOP = r"""(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!Fig)(?<!\bvs)[.!?]["”’')\]]*(?:\^\d+)?"""
_FINISHED = re.compile(rf"(?:{_STOP}|:)\s*\Z")
_SENTENCE_END = re.compile(rf"(?:[a-z]{{3}}|[\])%]){_STOP}(?!\S)")
_GOES_ON_UNMARKED = re.compile(rf"{_STOP}\n[a-z]{{2,}}[ ,.]")
_ASIDE = re.compile(
    r"^(?:(?i:fig\.|figure|table|algorithm|listing) ?[A-Z]?\.?[\dIVX]+(?: ?[:.|]| [A-Z])|[\^*∗†‡§¹²³]|\d[A-Z][a-z])",
    re.MULTILINE,
)
_WORD = re.compile(r"(?<!\S)[a-z]{2,}[,;.]?(?!\S)")


def interruptions(text: str, breaks: Sequence[int]) -> list[Span]:
    """The stretches that a quote may leave out: each runs from a break in mid-sentence to where the prose goes on.

    No prose is ever skipped, so the two sides of a gap belong to one sentence.
    """
    edges = sorted({0, *breaks, len(text)})
    pieces = [text[start:end].strip() for start, end in pairwise(edges)]
    gaps = []
    for first in range(1, len(pieces)):
        if not _stops_in_mid_sentence(pieces[first - 1]):
            continue
        resumed = next((index for index in range(first, len(pieces)) if not _can_be_skipped(pieces[index])), first)
        if 0 < edges[resumed] - edges[first] <= _LONGEST_GAP and _opens_with_prose(pieces[resumed]):
            gaps.append((edges[first], edges[resumed]))
    return gaps


def _stops_in_mid_sentence(piece: str) -> bool:
    return not _FINISHED.search(piece[-40:]) and _is_prose("\n".join(piece.splitlines()[-2:]))


def _opens_with_prose(piece: str) -> bool:
    return not _ASIDE.match(piece) and _is_prose("\n".join(piece.splitlines()[:2]))


def _can_be_skipped(piece: str) -> bool:
    """A float or a footnote: labels or cells, then perhaps a caption or a note, with no prose running on below it."""
    labels = _ASIDE.split(piece, maxsplit=1)[0]
    last_line = piece.rpartition("\n")[2]
    runs_on = _GOES_ON_UNMARKED.search(piece) or (_stops_in_mid_sentence(last_line) and not _ASIDE.match(last_line))
    return not (_is_prose(labels) or runs_on)


def _is_prose(text: str) -> bool:
    return bool(_SENTENCE_END.search(text)) or any(len(_WORD.findall(line)) >= 5 for line in text.splitlines())
