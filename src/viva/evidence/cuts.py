"""Ways in which the right letters in the right order still misquote a paper."""

import re

from viva.evidence.folding import DASHES, Folded

_HYPHEN = "[-‐‑\u00ad]"
_NEGATION = r"(?:\b(?:not|no|never|cannot|neither|nor|non|without|hardly|rarely|seldom)|n['’]t)"
# How many characters on each side of a cut can matter.
CONTEXT = 24

# Each pattern is tried at the cut, which is written as ¦ between the text before it and the text after it.
_INSIDE_WORD_OR_NUMBER = rf"""
      [^\W_][\u0300-\u036f\u00ad]*¦(?![⁰¹²³⁴-⁹])[^\W_]
    | \w{_HYPHEN}\n?¦\w | \w¦{_HYPHEN}\n?\w
    | \w['’]¦\w | \w¦['’](?!s\b)\w
    | \d[.,/:–]¦\d | \d¦[.,/:–]\d | (?<![\w)\]])\.¦\d
    | \d\^[{DASHES}]?¦ | \d¦[\^⁰¹²³⁴-⁹⁻]
"""
_BAD_START = re.compile(
    rf"""{_INSIDE_WORD_OR_NUMBER}
    | (?:[-‐−<>≤≥±]|−\ |[<>≤≥±]\ |\W–)¦\.?\d
    | {_NEGATION}\s+¦
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BAD_END = re.compile(
    rf"""{_INSIDE_WORD_OR_NUMBER}
    | \d¦\s?(?:%|[×x·]\s?10\^|(?:thousand|million|billion|trillion)\b)
    | \b(?:is|are|was|were|do|does|did|can|could|will|would|should|may|has|have)¦\s+not\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
# "a typical" is not "atypical", nor "not able" "notable".
_OPPOSITE_WHEN_JOINED = re.compile(r"(?<![\w'’-])(?:[Aa]|[Ii]n|[Nn]ot|[Nn]ow?) (?=[a-z]{3})")
_SIGNED_SYMBOL = re.compile(r"(?<=\s)[-−](?=[^\W\d_])")


def is_clean_cut(before: str, quote: str, after: str) -> bool:
    """A quote may not begin or end inside a word or a number, or part a sign or a negation from what it governs."""
    return not (_BAD_START.search(_cut(before, quote + after)) or _BAD_END.search(_cut(before + quote, after)))


def same_wording(quote: Folded, passage: Folded) -> bool:
    """Whether two wordings have one key, and agree on the few spaces and dashes that carry meaning."""
    return quote.key == passage.key and _has_seams_of(quote, passage) and _has_seams_of(passage, quote)


def _has_seams_of(one: Folded, other: Folded) -> bool:
    def seams(pattern: re.Pattern[str]) -> list[str]:
        places = (other.index(match.end()) for match in pattern.finditer(other.text))
        return [one.seam(index) for index in places if 0 < index < len(one.key) and one.key[index - 1] != "-"]

    return all(seams(_OPPOSITE_WHEN_JOINED)) and all(seam.strip() for seam in seams(_SIGNED_SYMBOL))


def _cut(before: str, after: str) -> str:
    return f"{before[-CONTEXT:]}¦{after[:CONTEXT]}"
