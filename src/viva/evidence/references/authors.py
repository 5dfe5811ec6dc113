"""Written authors against a record's."""

import html
import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from viva.library.identity import squash
from viva.sources.reference import Person

# Letters that Unicode does not take for a plain letter with an accent.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
_GROUP = re.compile(r"(?i)\b(?:team|group|consortium|collaboration|committee|project|labs?|research|inc|ai)$|^the\s")
# Citation styles and exports cut a list about here, and not all of them say so.
_CUT_LIST = 10

Name = tuple[str, ...]


@dataclass(frozen=True)
class Agreement:
    shared: int
    strangers: list[str]  # written, and not in the record
    renamed: list[str]  # in the record with another given name
    dropped: list[str]
    is_reordered: bool

    @property
    def is_gross(self) -> bool:
        """More than two versions of one work differ by."""
        return len(self.strangers) > self.shared

    @property
    def faults(self) -> list[str]:
        """One other given name may be a nickname. Several are not."""
        wrong = self.strangers + (self.renamed if len(self.renamed) > 1 else [])
        found = [f"not among its authors: {', '.join(wrong)}"] if wrong else []
        found += [f"left out: {', '.join(self.dropped)}"] if self.dropped else []
        return found + (["they are in another order"] if self.is_reordered else [])


def compare_authors(written: list[Person], has_more: bool, recorded: list[str]) -> Agreement:
    """A team on either side may stand for any people on the other."""
    people = [name for name in dict.fromkeys(recorded) if _name(name) and not _GROUP.search(name)]
    names = list(map(_name, people))
    listed = [one for person in written for one in _run_together(person, names)]
    places, renamed = _pair(listed, names)
    unpaired = [person for index, person in enumerate(listed) if index not in places]
    strangers = [str(person) for person in unpaired if not _is_group(person)]
    order = [places[index] for index in sorted(places)]
    is_cut = has_more or len(strangers) < len(unpaired) or order[:_CUT_LIST] == list(range(_CUT_LIST))
    lacks_first = has_more and bool(order) and not unpaired and 0 not in order
    return Agreement(
        shared=len(order) - len(renamed),
        strangers=strangers if people else [],
        renamed=renamed,
        dropped=[
            name for at, name in enumerate(people) if at not in order and (not is_cut or (lacks_first and not at))
        ],
        is_reordered=order != sorted(order),
    )


def is_named_in(name: str, text: str) -> bool:
    return "".join(_name(name)[-1:]) in "".join(_name(text))


def _is_group(person: Person) -> bool:
    name = str(person)
    return bool(_GROUP.search(name)) or (not person.given and bool(re.search("[a-z][A-Z]| ", name)))


def _run_together(person: Person, names: list[Name]) -> list[Person]:
    """Names that were joined by commas, which BibTeX takes for one person."""
    text = " ".join(_name(f"{person.family} {person.given}"))
    inside = [name for name in names if len(name) > 1 and f" {name[0]} " in f" {text} " and name[-1] in text.split()]
    if len(inside) < 2 or len(text.split()) < 2 * len(inside):
        return [person]
    return [Person(given=" ".join(name[:-1]), family=name[-1]) for name in inside]


def _pair(written: list[Person], names: list[Name]) -> tuple[dict[int, int], list[str]]:
    """Each written person's place in the record. The surest pairs go first, since co-authors share family names."""
    places: dict[int, int] = {}
    renamed = []
    for test in (_is_identical, _is_same_person, _is_respelled, _has_family):
        for index, person in enumerate(written):
            if index in places:
                continue
            taken = set(places.values())
            fitting = [place for place, name in enumerate(names) if place not in taken and test(person, name)]
            if fitting:
                places[index] = min(fitting, key=lambda place: place <= places.get(index - 1, -1))
                renamed += [str(person)] if test is _has_family else []
    return places, renamed


def _is_identical(person: Person, name: Name) -> bool:
    own = _name(str(person))
    return "".join(own) == "".join(name) or sorted(own) == sorted(name)


def _is_same_person(person: Person, name: Name) -> bool:
    family = _name(person.family)
    given = [part for part in _name(person.given) if part not in family]
    others = list(name)
    for part in family:
        others = [other for other in others if other != part]
    return _has_family(person, name) and (not given or not others or _given_names_fit(given, others))


def _given_names_fit(given: list[str], others: list[str]) -> bool:
    """An initial, initials run together, a short form, or the middle name that someone goes by."""
    if given[0][0] == others[0][0] and len(given[0]) <= 2:
        return True
    pairs = [(given[0], other) for other in others] + [(one, others[0]) for one in given]
    is_short_form = any(one.startswith(other[:4]) or other.startswith(one[:4]) for one, other in pairs)
    return is_short_form or _is_near(given[0], others[0])


def _is_respelled(person: Person, name: Name) -> bool:
    """A slip, another transliteration, `Smith JA`, or a second family name that only one side has."""
    own = _name(str(person))
    if len(own) < 2 or len(name) < 2:
        return bool(own) and own[0] in name
    initials = "".join(part[0] for part in name[:-1])
    if own[-2] == name[-1] and own[-1][0] == initials[0] and len(own[-1]) <= 3:
        return True
    is_family_near = _is_near(own[-1], name[-1]) or (len(name[-1]) > 2 and name[-1] in own[1:])
    return (is_family_near and _given_names_fit(list(own[:-1]), list(name[:-1]))) or _is_near(
        "".join(own), "".join(name)
    )


def _has_family(person: Person, name: Name) -> bool:
    family = _name(person.family)
    if not family or family[-1] not in "".join(name):
        return False
    endings = {"".join(name[start:]) for start in range(len(name))}
    return "".join(family) in endings or any(len(part) > 1 and part in (name[1:] or name) for part in family[-1:])


def _is_near(one: str, other: str) -> bool:
    shortest = min(len(one), len(other))
    return shortest > 3 and OSA.distance(one, other) <= (2 if shortest > 11 else 1)


@lru_cache(maxsize=4096)
def _name(text: str) -> Name:
    """Given names first, and without the number by which DBLP tells namesakes apart."""
    family, _, given = html.unescape(text).casefold().translate(_LETTERS).partition(",")
    parts = (re.sub("(?<=[aou])e", "", squash(part)) for part in re.split(r"[\s.~\u2010-]+", f"{given} {family}"))
    return tuple(part for part in parts if part and part not in _SUFFIXES and not part.isdigit())
