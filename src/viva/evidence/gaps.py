"""Where a footnote, a float or a page's edge stands in the middle of a sentence."""

import re
from collections.abc import Sequence
from itertools import pairwise

from viva.evidence.sentences import Span

# A page of floats, with the footnotes of the page before it.
_LONGEST_GAP = 6000
_FINISHED = re.compile(r"""(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!Fig)[.!?]["”’')\]]*(?:\^\d+)?\s*\Z""")
_ASIDE = re.compile(r"\s*(?:(?i:fig\.|figure|table|algorithm|listing)\s*[A-Z]?\.?[\dIVX]+\s*[:.|]|\^|[*∗†‡§¹²³])")
_WORD = re.compile(r"(?<!\S)[a-z]{2,}[,;.]?(?!\S)")


def interruptions(text: str, breaks: Sequence[int]) -> list[Span]:
    """The stretches that a quote may leave out: each runs from a break in mid-sentence to where the prose goes on."""
    edges = sorted({0, *breaks, len(text)})
    pieces = [text[start:end] for start, end in pairwise(edges)]
    gaps = []
    for first in range(1, len(pieces)):
        if _FINISHED.search(pieces[first - 1][-40:]) or _is_prose(pieces[first]):
            continue
        resumed = next((index for index in range(first, len(pieces)) if _is_prose(pieces[index])), None)
        if resumed and edges[resumed] - edges[first] <= _LONGEST_GAP:
            gaps.append((edges[first], edges[resumed]))
    return gaps


def _is_prose(piece: str) -> bool:
    return not _ASIDE.match(piece) and len(_WORD.findall(piece[:120])) >= 4
