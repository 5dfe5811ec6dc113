"""Text reduced to what carries its meaning, with the way back to the original."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

DASHES = "-‐‑‒–—―−﹣－"
_QUOTES = "'\"`‘’‚‛“”„‟«»‹›′″ʼ"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_NEGATING_STROKE = "\u0338"  # Unicode takes ≠ for = with an accent
_ALIKE = {
    **dict.fromkeys(DASHES, "-"),
    **dict.fromkeys(_QUOTES, "'"),
    **dict.fromkeys("´¨¯¸ˆˇ˘˙˚˛˜˝", ""),  # PDFs set an accent apart from its letter
    **dict.fromkeys("{}", " "),  # they only group a raised or lowered run
    **dict(zip("ıȷłøđ×∼∗⋅⁄∆⩽⩾", "ijlodx~*·/δ≤≥", strict=True)),
}
_UNIMPORTANT = re.compile(
    r"""
      (?<=[^\W_])\ *-[-\ ]*(?=[^\W\d_])     # a hyphen, or a dash between words; before a digit it may be a sign
    | (?<=-)-+ | (?<=')'+                   # TeX's ways to type dashes and quotation marks
    | (?<!\d)[\^_]                          # x^2 and x_t are x2 and xt, but 10^5 is not 105
    | (?<!\d)(?<!\d\.)\ + | \ +(?![\d\ ]) | (?<=\ )\ +    # all space but one that keeps two numbers apart
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Folded:
    """`key[i]` came from `text[offsets[i]]`. Two wordings say the same when their keys are equal."""

    text: str
    key: str
    offsets: list[int]

    def index(self, offset: int) -> int:
        """The place in the key of the first character at or after `offset` in the text."""
        return bisect_left(self.offsets, offset)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The part of the text that `key[start:end]` came from."""
        stop = self.offsets[end - 1] + 1
        while stop < len(self.text) and unicodedata.combining(self.text[stop]):
            stop += 1
        return self.offsets[start], stop

    def seam(self, index: int) -> str:
        """What folding dropped just before `key[index]`."""
        return self.text[self.offsets[index - 1] + 1 : self.offsets[index]]

    def occurrences(self, key: str) -> Iterator[tuple[int, int]]:
        """The parts of the text that fold to `key`."""
        index = self.key.find(key)
        while index >= 0:
            yield self.span(index, index + len(key))
            index = self.key.find(key, index + 1)


def fold(text: str) -> Folded:
    """Drop case, accents, spacing and hyphenation, and unify ligatures, quotation marks and dashes."""
    pieces = [_plain(char) for char in text]
    for run in re.finditer(f"[{_SUPERSCRIPTS}]+", text):
        pieces[run.start()] = "^" + pieces[run.start()]
    plain = "".join(pieces)
    origins = [offset for offset, piece in enumerate(pieces) for _ in piece]
    dropped = {index for match in _UNIMPORTANT.finditer(plain) for index in range(*match.span())}
    kept = [index for index in range(len(plain)) if index not in dropped]
    return Folded(text, "".join(plain[index] for index in kept), [origins[index] for index in kept])


@cache
def _plain(char: str) -> str:
    if char.isspace():
        return " "
    if char in _ALIKE:
        return _ALIKE[char]
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    plain = "".join(_ALIKE.get(part, part) for part in parts if _is_visible(part))
    return f" {plain}" if "⁄" in parts else plain  # 1½ is not 11/2


def _is_visible(char: str) -> bool:
    return char == _NEGATING_STROKE or unicodedata.category(char) not in ("Mn", "Cf", "Cc")
