"""The list of authors that opens a citation, in the four ways that styles write names."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from viva.sources.reference import Person

YEAR = r"(?:1[6-9]|20)\d\d"
# The year after the authors: `(2020a, May 4).`, `2020.` or `(n.d.).`
DATED = re.compile(
    rf"[.,:]? ?(?:[(\[](?:({YEAR})[a-z]?(?:, [\w .–-]{{3,22}})?|n\. ?d\.(?:-\w)?|in press)[)\]][.,:]?"
    rf"|(?:({YEAR})[a-z]?|n\. ?d)[.,:])(?: |$)"
)
_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ȚΑ-ΩА-Я]"
_PARTICLE = r"(?:v[ao]n|de[nrl]?|dell[ae]|d[iauo]s?|l[aeo]s?|te[nr]?|[ae]l|bin|ibn|zu[mr]?|y|St\.)"
_WORD = rf"(?:[dl]['’]|[ae]l-)?{_CAPITAL}(?:[^\W\d_]|['’´¨`ˇ˜\u0300-\u036f-])+(?!\w)"
_INITIAL = rf"(?:{_CAPITAL}(?:-\w)?|Ch|Th|Ph|Yu(?=\. \w\.)|[a-z])\.(?:-[^\W\d]\.)*"
_INITIALS = rf"{_INITIAL}(?: ?{_INITIAL}){{0,4}}"
_SUFFIX = r"(?:,? (?:[JS]r\b\.?|II+\b|2nd|3rd))"
_FAMILY = rf"(?:(?:{_PARTICLE}|{_WORD}) ){{0,3}}{_WORD}"
_INVERTED = rf"{_FAMILY}{_SUFFIX}?, {_INITIALS}(?: {_PARTICLE}\b){{0,2}}{_SUFFIX}?"
_COMPACT = rf"{_FAMILY} {_CAPITAL}(?:-?{_CAPITAL}){{0,3}}\b{_SUFFIX}?"
_DIRECT = rf"(?:{_INITIAL} ?|(?:{_WORD}|{_PARTICLE}|{_CAPITAL}) ){{0,6}}{_WORD}{_SUFFIX}?"
_SPELLED = rf"(?:{_PARTICLE} ){{0,2}}{_WORD}(?<![A-Z]), {_WORD}(?: {_WORD})?(?: {_INITIALS})?"
_ODD = r"(?:\w\.[ -]){0,3}[^\s,.:;“\"(]+(?: [^\s,.:;“\"(]+){0,2}"  # a handle, a team or a misprint among the names
_AND = r"[,;]? (?:and|&|AND) "
_OTHERS = r",? (?:et\.? al\b\.?|and (?:\d+ )?others)"
_ELLIPSIS = r",? (?:…|\. ?\. ?\.),? (?:& )?"
_ROLE = r"(?:,? \([Ee]ds?\.?\)|, editors?|, eds?\b)?"
_END = rf"(?:[.:] |\.$|(?<=\.) |, |(?= [(\[](?:{YEAR}|n\. ?d))|(?= {YEAR}\.)| [–—-] |$)"
_NO_NAME = re.compile(
    r"\b(?:In|The|On|Of|For|With|URL|DOI|Proceedings|Conference|Journal|Press|Available|Retrieved|Accessed)\b(?!-)"
)


class Byline(NamedTuple):
    text: str
    people: list[Person]
    more: bool
    end: int  # where the rest of the citation starts
    ends_in_comma: bool


def read_byline(text: str) -> Byline | None:
    """Of the ways to read the start of `text` as names, the one that explains most of it."""
    readings = list(_readings(text))
    if re.search(rf"{YEAR}[\w ]{{0,8}}; ?\d", text):  # Vancouver, in which `Smith J. Deep Nets.` is not one name
        readings = [one for one in readings if re.match(_COMPACT + "(?:,|$)", one.text)][:1] or readings
    return max(readings, key=lambda one: len(one.text.rstrip(".")), default=None)


def _readings(text: str) -> Iterator[Byline]:
    for pattern, split in _styles():
        found = pattern.match(text)
        if not found or _NO_NAME.search(found["names"]):
            continue
        names, rest, in_comma = found["names"], text[found.end() :], found[0].endswith(", ")
        is_closed = bool(found["others"] or re.search(_AND, names))
        is_anchored = bool(DATED.match(text, found.end("all")) or rest.startswith(("“", '"', "‘")))
        people = split(names)
        if is_anchored or _stands_alone(people, is_closed, in_comma, rest):
            parts = re.split(_ELLIPSIS, names)
            more = bool(found["others"]) or len(parts) > 1
            yield Byline(found["all"], split(parts[0]), more, found.end(), in_comma)


def _stands_alone(people: list[Person], is_closed: bool, in_comma: bool, rest: str) -> bool:
    """With no year or quotation mark after them, capitalised words may as well be a title, or half of the names."""
    if re.match(rf"(?:and|&) |{_INITIAL}[ ,]", rest):
        return False
    has_initials = [bool(re.match(_INITIAL, one.given)) for one in people]
    if is_closed:
        # In `Lorem, A. Moths and Their Lamps.` the `and` is the title's.
        return has_initials[-1] or sum(has_initials) != 1 or all(one.given for one in people)
    if in_comma:
        return len(people) == 1 and people[0].given.endswith(".")
    return len(people) == 1 or (all(one.given for one in people) and has_initials[0] <= has_initials[-1])


@cache
def _styles() -> list[tuple[re.Pattern[str], Callable[[str], list[Person]]]]:
    def listed(first: str, name: str, last: str) -> str:
        # The group is atomic: to try each name again as an odd one would take exponential time.
        middle = rf"[,;] (?!and |& |…|et al)(?>(?:{name}|{_ODD})(?=[,;]| (?:and|&|et) ))"
        return rf"{first}(?:(?:{middle})*?(?:{_AND}|{_ELLIPSIS}){last}|(?:{middle})*(?={_OTHERS})|(?:[,;] {name})*)"

    lists = {
        listed(f"(?:{_FAMILY}, )??{_INVERTED}", _INVERTED, f"(?:{_INVERTED}|{_ODD})"): _inverted,
        listed(_COMPACT, _COMPACT, _COMPACT): _compact,
        rf"{_SPELLED}(?:(?:{_AND}|; ){_SPELLED})+": _spelled,
        listed(_SPELLED, _DIRECT, _DIRECT): _first_inverted,
        rf"{_DIRECT}(?:{_AND}{_DIRECT}){{2,}}": _direct,
        listed(_DIRECT, _DIRECT, rf"(?:{_DIRECT}|\w+\.? [a-z]+(?=\. [A-Z]))"): _direct,
    }
    return [
        (re.compile(rf"(?P<all>(?P<names>{names})(?P<others>{_OTHERS})?){_ROLE}{_END}"), split)
        for names, split in lists.items()
    ]


def _parts(names: str) -> list[str]:
    joined = re.sub(r", (?=(?:[JS]r|II+)\b)", " ", names)
    return [part for part in re.split(rf"{_AND}|[,;] ", joined) if part]


def _inverted(names: str) -> list[Person]:
    people: list[Person] = []
    for part in _parts(names):
        given = re.fullmatch(rf"({_INITIALS})((?: {_PARTICLE})*){_SUFFIX}?", part)
        if given and people and not people[-1].given:
            people[-1] = Person(family=f"{given[2]} {people[-1].family}".strip(), given=given[1])
        else:
            people.append(Person(family=part))
    return people


def _compact(names: str) -> list[Person]:
    parts = (re.sub(f"{_SUFFIX}$", "", part).rpartition(" ") for part in _parts(names))
    return [
        Person(family=family, given=" ".join(f"{letter}." for letter in initials if letter != "-"))
        if family and initials.isupper()
        else Person(family=f"{family} {initials}".strip())
        for family, _, initials in parts
    ]


def _spelled(names: str) -> list[Person]:
    parts = _parts(names)
    return [Person(family=family, given=given) for family, given in zip(parts[::2], parts[1::2], strict=False)]


def _first_inverted(names: str) -> list[Person]:
    family, given, *others = _parts(names)
    return [Person(family=family, given=given), *map(_person, others)]


def _direct(names: str) -> list[Person]:
    return [_person(part) for part in _parts(names)]


def _person(name: str) -> Person:
    found = re.fullmatch(rf"({_INITIALS}) ?({_FAMILY}{_SUFFIX}?)", name) or re.fullmatch(
        rf"(.+?) ((?:{_PARTICLE} )*\S+{_SUFFIX}?)", name
    )
    return Person(family=found[2], given=found[1]) if found else Person(family=name)
