"""Whether two ways of writing a venue mean the same one: acronyms, full names and ISO 4 abbreviations."""

import re
from collections.abc import Sequence
from functools import lru_cache

from viva.library.identity import squash

Words = tuple[str, ...]

_GRAMMAR = "a an and at for in of on the to with"
_WRAPPING = """
    proceedings proceeding proc procs advances adv annual annu ann international int intl ieee acm cvf rsj sigkdd sigchi
    volume vol pp pages part papers long short main track oral poster spotlight appear press accepted
"""
_MEETING = "conference conf meeting meet symposium symp"
_GENERIC = frozenset(f"{_GRAMMAR} {_WRAPPING} {_MEETING}".split())
_ORDINAL = re.compile(
    r"(?:twenty|thirty|forty|fifty|sixty)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th)?"
    r"|\w+(?:teenth|tieth)|st|nd|rd|th"
)
_SIDE = re.compile(r"(?i)\b(workshop|findings|demo|tutorial|companion|adjunct|abstracts|doctoral|student)")
_JOURNAL = re.compile(r"(?i)\b(?:journal|j|transactions|trans|letters|lett|magazine|review|communications|commun)\b")
_PREPRINT = re.compile(r"(?i)rxiv|\b(?:corr|ssrn|preprints?|computing research repository|submitted|under review)\b")
# These print many venues' proceedings, so they neither confirm a venue nor contradict one.
_SERIES = re.compile(
    r"(?i)\b(?:pmlr|lncs|lnai|lecture notes|lect\.? notes|proc\w*\.? (?:of )?mach\w*\.? learn\w*\.? res"
    r"|jmlr\W+(?:w|org)|openreview|proceedings? series|ceur"
    r"|communications in computer and|frontiers in artificial intelligence and)"
)
_RENAMED = {
    r"\bnips\b": "NeurIPS",
    r"^(?:.*\s)?nat\w*\.? conf\w*\.? (?:on )?artif\w*\.? intell\w*": "AAAI",
    r"\bthe ?web ?conf\w*": "WWW",
    r"\bsigkdd\b(?! expl)": "KDD",
}


def is_preprint_server(name: str) -> bool:
    return bool(_PREPRINT.search(name))


def is_series(name: str) -> bool:
    return bool(_SERIES.search(name))


def is_journal(name: str) -> bool:
    return bool(_JOURNAL.search(name))


def side_tracks(name: str) -> set[str]:
    return {word.lower() for word in _SIDE.findall(name)}


@lru_cache(maxsize=8192)
def names_agree(one: str, other: str) -> bool:
    """Either may carry a place, a date or an acronym beside the name."""
    if squash(one) == squash(other) or has_acronym(one, other) or has_acronym(other, one):
        return True
    return any(_phrases_agree(first, second) for first in _phrases(one) for second in _phrases(other))


def names_resemble(one: str, other: str) -> bool:
    """Too alike to say that they are two venues."""
    short, long = sorted((core(one), core(other)), key=len)
    shared = sum(any(abbreviates(word, whole) for whole in long) for word in short)
    if len(short) == 1:
        return bool(shared) or any(
            _spells(short[0], _words(name), skips=2) for name in (one, other) if core(name) != short
        )
    return shared * 3 > len(short) * 2 or not short


def has_acronym(name: str, short: str) -> bool:
    acronym = core(short)
    return 0 < len(acronym) <= 2 and _is_acronym(short) and set(acronym) <= set(_words(name))


def spells(name: str, short: str) -> bool:
    """All of `name`, but for the acronym itself, is what the acronym stands for."""
    acronym = core(short)
    rest = tuple(word for word in _words(name) if word not in acronym)
    return len(acronym) == 1 and _spells(acronym[0], rest, skips=0)


def abbreviates(one: str, other: str) -> bool:
    """ISO 4 cuts a word's end, and now and then its middle, as in `natl`."""
    short, long = sorted((one, other), key=len)
    return long.startswith(short) or (3 < len(short) < len(long) - 3 and bool(re.fullmatch(".*".join(short), long)))


@lru_cache(maxsize=8192)
def core(name: str) -> Words:
    """The words that tell a venue from others."""
    return tuple(word for word in _words(name) if word not in _GENERIC)


def _is_acronym(name: str) -> bool:
    return len(core(name)) == 1 == len(_words(name)) or bool(re.search(r"[A-Z]\w*[A-Z]", re.sub("IEEE|ACM", "", name)))


@lru_cache(maxsize=8192)
def _words(name: str) -> Words:
    for old, new in _RENAMED.items():
        name = re.sub(old, new, name, flags=re.IGNORECASE)
    found = map(squash, re.findall(r"\b3[Dd][Vv]?\b|[^\W\d_]+", name))
    return tuple(word for word in found if not _ORDINAL.fullmatch(word) and not _SIDE.match(word))


@lru_cache(maxsize=8192)
def _phrases(name: str) -> list[str]:
    """The stretches between punctuation that may be the name itself, and not a place or a date."""
    parts = [part for part in re.split(r"[,:;()\u2013]|\s-+\s", name) if core(part)]
    starts = [at for at, part in enumerate(parts) if not at or is_meeting(part)]
    return list(dict.fromkeys(" ".join(parts[at : at + length]) for at in starts for length in (1, 2, 3)))


@lru_cache(maxsize=8192)
def is_meeting(name: str) -> bool:
    return not set(_MEETING.split()).isdisjoint(_words(name))


@lru_cache(maxsize=8192)
def _phrases_agree(one: str, other: str) -> bool:
    first, second = core(one), core(other)
    if len(first) == len(second) and all(map(abbreviates, first, second)):
        # A name of two words is often both a journal's and, with "Conference on", a conference's.
        return len(first) > 2 or is_meeting(one) == is_meeting(other)
    return spells(one, other) or spells(other, one)


def _spells(acronym: str, words: Sequence[str], skips: int) -> bool:
    """Each word gives its first letters to the acronym. Generic words may be passed over, and `skips` others."""
    if not words:
        return not acronym
    word, rest = words[0], words[1:]
    lengths = [length for length in range(1, min(len(acronym), 5) + 1) if word.startswith(acronym[:length])]
    if any(_spells(acronym[length:], rest, skips) for length in lengths):
        return True
    cost = word not in _GENERIC and bool(acronym or not skips)
    return skips >= cost and _spells(acronym, rest, skips - cost)
