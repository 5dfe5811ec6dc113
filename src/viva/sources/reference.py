"""A work as a bibliography or a DOI registry describes it, whatever the format."""

import html
import re
from collections.abc import Iterable
from urllib.parse import quote

from pydantic import BaseModel

from viva.workspace.ids import ArxivId, find_arxiv, parse_arxiv, parse_doi, parse_short_doi
from viva.workspace.papers import BibRecord, Paper

# Named tags only: in `List<T>` and `a<b and c>d` the brackets are text.
_TAG = re.compile(
    r"</?(?:[bipu]|em|strong|su[bp]|scp?|span|br|div|tt|inf|italic|bold|h\d|[a-z]+:[\w-]+)"
    r"""(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'))*\s*/?>"""
)
_OTHERS = re.compile(r"(?:^(?:and )?others|(?:^|,? )et\.? al\.?|^\.\.\.|^…)$", re.IGNORECASE)
_ARXIV_VENUE = re.compile(r"(?:arxiv|corr|computing research repository)\b|(?:https?://)?(?:www\.)?arxiv\.org", re.I)
_PREPRINT_VENUE = re.compile(r"(?:bio|med|chem|psya|soca|tech)rxiv|\bssrn\b|\bpreprints?\b|research square", re.I)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PART_OF_A_VENUE = {"article", "inproceedings", "incollection"}
# A note that says more than "Available as" is about some other work.
_WORDS_OF_A_NOTE = 6


class Person(BaseModel):
    """An organisation has a family name alone."""

    family: str
    given: str = ""

    def __str__(self) -> str:
        return f"{self.given} {self.family}".strip()


class Place(BaseModel):
    """Where an entry stands in its file's text, as `read_text` gives it."""

    line: int
    start: int
    end: int


class Reference(BaseModel):
    """What was written, with LaTeX and markup turned into plain text. Maths stays as it is."""

    key: str = ""
    entry_type: str = ""  # in the format's own words
    kind: str = "misc"  # the nearest of BibTeX's entry types
    title: str = ""
    authors: list[Person] = []
    more_authors: bool = False  # the list ends in "others" or "et al."
    date: str = ""  # ISO 8601, as much as is known
    venue: str = ""
    doi: str | None = None
    arxiv: ArxivId | None = None
    category: str = ""
    url: str = ""
    abstract: str = ""
    details: dict[str, str] = {}  # by their BibTeX names, such as `volume`, `pages` and `publisher`
    files: list[str] = []  # the paths or addresses of its PDFs
    place: Place | None = None
    text: str = ""  # as written, where it is running text
    is_parsed_text: bool = False  # its fields were guessed from running text

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None

    def to_paper(self) -> Paper:
        """The record has no id yet: the library gives it one."""
        on_arxiv = bool(self.arxiv and _ARXIV_VENUE.match(self.venue))
        venue = "" if on_arxiv else self.venue
        is_preprint = on_arxiv or _PREPRINT_VENUE.search(venue) or (self.kind in _PART_OF_A_VENUE and not venue)
        details = {name: value for name, value in self.details.items() if value}
        if self.arxiv and not venue:
            details = {name: value for name, value in details.items() if not re.match("(?i)arxiv|abs/", value)}
        links = [link for link in (*self.files, self.url) if re.fullmatch(r"(?i)https?://.*\.pdf", link)]
        doi_link = f"https://doi.org/{quote(self.doi, safe='/')}" if self.doi else None
        return Paper(
            id="",
            title=self.title,
            authors=[str(author) for author in self.authors],
            summary=self.abstract,
            published=self.date,
            venue=venue or None,
            arxiv_id=self.arxiv.id if self.arxiv else None,
            version=str(self.arxiv) if self.arxiv and self.arxiv.version else None,
            doi=None if parse_arxiv(self.doi or "") else self.doi,
            primary_category=self.category or None,
            categories=[self.category] if self.category else [],
            abs_url=self.url or (f"https://arxiv.org/abs/{self.arxiv}" if self.arxiv else doi_link),
            pdf_url=links[0] if links else None,
            bib=BibRecord(
                type="misc" if is_preprint else self.kind,
                fields=details,
                family_names={str(author): author.family for author in self.authors if " " in author.family},
                more_authors=self.more_authors,
            ),
        )


def plain(markup: str) -> str:
    """One line of text, without HTML's tags and entities, or a terminal's codes."""
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), markup)
    text = re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b]", "", text)
    return " ".join(_TAG.sub("", text).encode(errors="replace").decode().split())


def with_subtitle(title: str, subtitle: str) -> str:
    return title if subtitle.casefold() in title.casefold() or not title else f"{title}: {subtitle}"


def person(name: str) -> Person:
    """From `Family, Given` or `Family, Given, Jr.`. A name without a comma is kept whole."""
    family, given, suffix = (part.strip() for part in [*name.split(",", 2), "", ""][:3])
    return Person(family=f"{family} {suffix}".strip(), given=given)


def without_others(people: Iterable[Person]) -> tuple[list[Person], bool]:
    """The people who are named, and whether there are said to be more."""
    written = list(people)
    named = [Person(family=_OTHERS.sub("", one.family), given=_OTHERS.sub("", one.given)) for one in written]
    return [one if one.family else Person(family=one.given) for one in named if str(one)], named != written


def name_list(people: Iterable[Person]) -> str:
    """Editors as one field, such as `King, Ada; The Tea Society`."""
    return "; ".join(f"{one.family}, {one.given}".strip(", ") for one in people)


def iso_date(written: str, month: str = "") -> str:
    """From `2024-03-09T10:00`, `2024/03//`, `March 2024` and the like. Empty if there is no year."""
    found = re.search(r"(?<!\d)([12]\d{3})(?!\d)(?:[-/](\d\d?)(?!\d)(?:[-/](\d\d?)(?!\d))?)?", written)
    if not found:
        return ""
    named = re.search(rf"\b({'|'.join(MONTHS)})", f"{month} {written}".lower())
    number = int(found[2] or (month if re.fullmatch(r"\d\d?", month) else MONTHS.index(named[1]) + 1 if named else 0))
    if not 1 <= number <= 12:
        return found[1]
    return f"{found[1]}-{number:02}" + (f"-{int(found[3]):02}" if 1 <= int(found[3] or 0) <= 31 else "")


def first_doi(*fields: str) -> str | None:
    """A whole DOI in any of the fields goes before a short one."""
    found = (parse(field) for parse in (parse_doi, parse_short_doi) for field in fields)
    return next(filter(None, found), None)


def first_arxiv(*fields: str, note: str = "") -> ArxivId | None:
    lines = [line for line in note.splitlines() if len(line.split()) <= _WORDS_OF_A_NOTE]
    return next(filter(None, map(find_arxiv, (*fields, *lines))), None)
