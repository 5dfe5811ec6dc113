"""RIS. Exporters disagree on the tags, so each value is sought under several."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import rispy

from viva.library.bibliography.entries import Parsed, Places
from viva.sources.reference import (
    Place,
    Reference,
    first_arxiv,
    first_doi,
    iso_date,
    name_list,
    person,
    plain,
    without_others,
)

# Files that were joined end to end keep their byte order marks. Pasted text has no-break spaces and dashes.
START = re.compile(r"^[\ufeff \t]*TY[ \xa0\t]{1,2}[-–—](?=\s|$)", re.MULTILINE)
TAG = re.compile(r"^[\ufeff \t]*([A-Z][A-Z0-9])[ \xa0\t]{1,2}[-–—](?:[ \xa0\t]|$)", re.MULTILINE)
_KINDS = {
    "article": "JOUR EJOUR JFULL MGZN NEWS INPR",
    "inproceedings": "CONF CPAPER",
    "incollection": "CHAP ECHAP ENCYC",
    "book": "BOOK EBOOK EDBOOK",
    "phdthesis": "THES",
    "techreport": "RPRT",
    "unpublished": "UNPB MANSCPT",
}
_DETAILS = {"volume": "VL", "number": "IS", "edition": "ET", "publisher": "PB", "address": "CY", "series": "T3"}


def read(text: str) -> Iterator[Parsed]:
    """Record by record, since rispy drops one that lacks its `ER`, or runs it into the next."""
    places = Places(text)
    for start, end in pairwise([*(found.start() for found in START.finditer(text)), len(text)]):
        record = text[start:end].rstrip()
        yield _reference(_tags(record), places.at(start, start + len(record)))


def _tags(record: str) -> dict[str, list[str]]:
    """Each tag's values. rispy takes a wrapped line for a further value, so those are joined first."""
    lines = re.sub(r"\n(?![A-Z][A-Z0-9]  - )", " ", TAG.sub(r"\1  - ", record))
    names = {tag: tag for tag in TAG.findall(record)}
    (tags,) = rispy.loads(f"{lines}\nER  - ", mapping=names, list_tags=list(names), delimiter_tags_mapping={})
    return defaultdict(list, tags | {"TY": [tags["TY"]]})


def _reference(tags: dict[str, list[str]], place: Place) -> Reference:
    def every(names: str) -> list[str]:
        return [value for name in names.split() for value in tags[name] if value]

    def first(names: str) -> str:
        return plain(next(iter(every(names)), ""))

    kind = next((kind for kind, types in _KINDS.items() if first("TY").upper() in types.split()), "misc")
    authors, more_authors = without_others(person(plain(name)) for name in every("AU") or every("A1"))
    dates = [date for date in map(iso_date, every("PY Y1 DA")) if date]
    details = {name: first(tag) for name, tag in _DETAILS.items()}
    details |= {"pages": "-".join(every("SP EP")[:2]), "editor": name_list(map(person, every("ED A2")))}
    venue = "" if kind == "book" else first("T2 JF JO BT C3 JA J2 J1")
    return Reference(
        key=first("ID"),
        entry_type=first("TY"),
        kind=kind,
        title=first("TI T1 CT BT" if kind == "book" else "TI T1 CT"),
        authors=authors,
        more_authors=more_authors,
        date=max((date for date in dates if date[:4] == dates[0][:4]), key=len, default=""),
        venue=venue,
        doi=first_doi(*every("DO DI M3 UR L2 L3")),
        arxiv=first_arxiv(*every("DO UR AN M1 VL"), venue, note="\n".join(every("N1"))),
        url=first("UR"),
        abstract=first("AB N2"),
        details={name: value for name, value in details.items() if value},
        files=[link for link in every("L1") if "pdf" in link.lower()],
        place=place,
    )
