"""How near two titles are."""

import html
import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from viva.library.identity import squash
from viva.sources.words import content_words, words

_STYLE = re.compile(r"\\(?:math|text)[a-z]*|\\(?:emph|em|it|bf|rm|sc|tt|cal|boldsymbol|operatorname|ensuremath)\b")
_REMARK = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\W*$")
_PARTS = re.compile(r"[:?!.]\s|\s[-\u2013]+\s|\u2014")
_ARTICLES = {"a", "an", "the"}
_BRITISH = re.compile(r"(?<=\w\w[iy])s(?=e|ing|ation)|(?<=\w\wo)u(?=r)|(?<=\w\wel)l(?=ed|ing|er)")
_NEAR = 70
_TELLING_WORDS = 4


class Nearness(IntEnum):
    OTHER = 0
    NEAR = 1  # some words differ
    PART = 2  # one lacks the other's subtitle, leading name or closing remark
    SLIP = 3  # an article or a typing error apart
    SAME = 4


def nearness(written: str, recorded: str) -> Nearness:
    one, other = _words(written), _words(recorded)
    if _spelling(one) == _spelling(other):
        return Nearness.SAME
    if _is_slip(one, other):
        return Nearness.SLIP
    if "".join(one) in _parts(recorded) or "".join(other) in _parts(written):
        return Nearness.PART
    first, second = " ".join(one), " ".join(other)
    is_near = max(fuzz.ratio(first, second), fuzz.token_sort_ratio(first, second)) >= _NEAR
    return Nearness.NEAR if is_near else Nearness.OTHER


def is_telling(title: str) -> bool:
    """Whether two works are unlikely to have it by chance."""
    return len(content_words(title)) >= _TELLING_WORDS


def stands_in(title: str, text: str) -> bool:
    return "".join(_words(title)) in "".join(_words(text))


@lru_cache(maxsize=4096)
def _words(title: str) -> list[str]:
    text = unicodedata.normalize("NFKC", _STYLE.sub("", html.unescape(title)))
    spelled = re.sub("[\u0391-\u03c9]", lambda letter: unicodedata.name(letter[0], " ").split(" ")[-1], text)
    return [squash(word) for word in words(spelled)]


def _parts(title: str) -> set[str]:
    cuts = [part for cut in _PARTS.finditer(title) for part in (title[: cut.start()], title[cut.end() :])]
    return {"".join(_words(part)) for part in (*cuts, _REMARK.sub("", title))} - {""}


def _is_slip(one: list[str], other: list[str]) -> bool:
    first, second = ([_respelled(word) for word in title if word not in _ARTICLES] for title in (one, other))
    if "".join(first) == "".join(second):
        return True
    differing = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    return len(first) == len(second) and len(differing) == 1 and _is_typo(*differing[0])


def _spelling(title: list[str]) -> str:
    """The same for British and American spelling, and for `and` and `&`."""
    return _respelled("".join(word for word in title if word != "and"))


@lru_cache(maxsize=16384)
def _respelled(word: str) -> str:
    return _BRITISH.sub(lambda letter: "z" if letter[0] == "s" else "", word)


def _is_typo(one: str, other: str) -> bool:
    """Opposites differ at the start, as `micro` and `macro` do."""
    is_plain = min(len(one), len(other)) > 4 and (one + other).isalpha()
    return is_plain and one[:2] == other[:2] and OSA.distance(one, other) <= 1
