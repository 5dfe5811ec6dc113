"""CSL-JSON, which Zotero exports, doi.org serves, and Crossref's records nearly are."""

import re
from itertools import takewhile
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from viva.sources.reference import (
    Person,
    Reference,
    first_arxiv,
    first_doi,
    iso_date,
    name_list,
    person,
    plain,
    with_subtitle,
    without_others,
)
from viva.workspace.files import as_list

_KINDS = {
    "article": "article article-journal article-magazine article-newspaper journal-article review",
    "inproceedings": "paper-conference proceedings-article",
    "incollection": "chapter book-chapter entry-encyclopedia entry-dictionary reference-entry",
    "book": "book monograph edited-book",
    "proceedings": "proceedings",
    "phdthesis": "thesis dissertation",
    "techreport": "report",
    "unpublished": "manuscript",
}


def _first(value: Any) -> Any:
    """Crossref gives a list where CSL has one text."""
    first = next(iter(value), None) if isinstance(value, list) else value
    return "" if first is None else first


_Text = Annotated[str, BeforeValidator(_first)]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, alias_generator=lambda name: name.replace("_", "-"))


class _Name(_Part):
    family: _Text = ""
    given: _Text = ""
    dropping_particle: _Text = ""
    non_dropping_particle: _Text = ""
    suffix: _Text = ""
    literal: _Text = ""
    name: _Text = ""

    def person(self) -> Person:
        family = plain(f"{self.dropping_particle} {self.non_dropping_particle} {self.family} {self.suffix}")
        return Person(family=family or plain(self.literal or self.name), given=plain(self.given))


class _Date(_Part):
    date_parts: list[Annotated[list[str | None], BeforeValidator(as_list)]] = []
    raw: _Text = ""
    literal: _Text = ""

    def __str__(self) -> str:
        parts = takewhile(bool, self.date_parts[0] if self.date_parts else [])
        return "-".join(map(str, parts)) or self.raw or self.literal


class Item(_Part):
    id: _Text = ""
    citation_key: _Text = ""
    type: _Text = ""
    title: _Text = ""
    subtitle: _Text = ""
    author: Annotated[list[_Name | str], BeforeValidator(as_list)] = []
    editor: Annotated[list[_Name | str], BeforeValidator(as_list)] = []
    issued: _Date | str | None = None
    container_title: _Text = ""
    event_title: _Text = ""
    collection_title: _Text = ""
    volume: _Text = ""
    issue: _Text = ""
    number: _Text = ""
    page: _Text = ""
    edition: _Text = ""
    genre: _Text = ""
    publisher: _Text = ""
    publisher_place: _Text = ""
    abstract: _Text = ""
    note: _Text = ""
    doi: _Text = Field("", alias="DOI")
    url: _Text = Field("", alias="URL")
    isbn: _Text = Field("", alias="ISBN")

    def reference(self) -> Reference:
        kind = next((kind for kind, types in _KINDS.items() if self.type.strip().lower() in types.split()), "misc")
        authors, more_authors = without_others(_people(self.author))
        # Zotero keeps in the note whatever an item's type has no field for.
        noted = {name.lower(): value for name, value in re.findall(r"(?m)^([\w ]+): *(\S+)", self.note)}
        own_id = "" if "://" in self.id else self.id
        return Reference(
            key=(self.citation_key or noted.get("citation key", own_id)).strip(),
            entry_type=self.type,
            kind="mastersthesis" if kind == "phdthesis" and "master" in self.genre.lower() else kind,
            title=with_subtitle(plain(self.title), plain(self.subtitle)),
            authors=authors,
            more_authors=more_authors,
            date=iso_date(str(self.issued or "")),
            venue=plain(self.container_title or self.event_title),
            doi=first_doi(self.doi, noted.get("doi", ""), self.url),
            arxiv=first_arxiv(self.number, self.doi, self.url, self.container_title, self.volume, note=self.note),
            url=self.url.strip(),
            abstract=plain(re.sub(r"<jats:title>.*?</jats:title>|</jats:p>", " ", self.abstract)),
            details={name: plain(value) for name, value in self._details().items() if value},
        )

    def _details(self) -> dict[str, str]:
        return {
            "editor": name_list(_people(self.editor)),
            "series": self.collection_title,
            "volume": self.volume,
            "number": self.issue or self.number,
            "pages": self.page,
            "edition": self.edition,
            "publisher": self.publisher,
            "address": self.publisher_place,
            "isbn": self.isbn,
        }


def _people(names: list[_Name | str]) -> list[Person]:
    return [person(plain(name)) if isinstance(name, str) else name.person() for name in names]
