"""Crossref: the publishers' own records, with retractions."""

from dataclasses import replace

from pydantic import AliasPath, BaseModel, Field

from viva.sources.csl import Item
from viva.sources.http import Client, Service
from viva.sources.records import DAY, LACKS, Part, doi_path, identified, plain_query, read_reply
from viva.sources.reference import Reference
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

# The public pool allows five single records a second, and one list.
API = Service("Crossref", "application/json", interval=0.25, lifetime=DAY, json_only=True, absence=LACKS)
SEARCH = replace(API, interval=1)
_WORKS = "https://api.crossref.org/works"
_LARGEST = 100
# These carry the title of the work that they are about.
_ABOUT_A_WORK = {"peer-review", "component"}


class _Update(Part):
    doi: str = Field("", alias="DOI")
    type: str = ""


class _Work(Item):
    doi: str = Field(alias="DOI", min_length=1)
    containers: list[str] | str | None = Field(None, alias="container-title")
    updated_by: list[_Update] | None = None
    update_to: list[_Update] | None = None

    @property
    def is_about_another(self) -> bool:
        updates = {update.doi.lower() for update in self.update_to or [] if update.type != "new_version"}
        return self.type in _ABOUT_A_WORK or bool(updates and self.doi.lower() not in updates)

    def paper(self) -> Paper:
        reference = self.reference()
        if self.type == "book-chapter" and isinstance(self.containers, list) and len(self.containers) > 1:
            # The series comes before the book or the conference.
            reference.details["series"] = reference.venue
            reference.venue = Item.model_validate({"container-title": self.containers[-1]}).reference().venue
        updates = {update.type.lower() for update in self.updated_by or []}
        paper = identified(reference, self.doi.lower(), retracted=bool(updates & {"retraction", "removal"}))
        paper.withdrawn = paper.withdrawn or "withdrawal" in updates or None
        return paper


class _One(BaseModel):
    message: _Work


class _List(BaseModel):
    works: list[_Work] = Field(validation_alias=AliasPath("message", "items"))


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """None if Crossref lacks it, as it lacks the DOIs of other agencies."""
    return Client(workspace, API).get(f"{_WORKS}/{doi_path(doi)}", read_work)


def search(workspace: Workspace, words: str, limit: int) -> list[Paper]:
    """The works nearest to a few plain words. They may be far: Crossref nearly always lists something."""
    return _list(workspace, "query", words, limit)


def by_citation(workspace: Workspace, reference: Reference, limit: int = 8) -> list[Paper]:
    """The works nearest to a reference's title, first author and year."""
    first_author = reference.authors[0].family if reference.authors else ""
    return _list(workspace, "query.bibliographic", f"{reference.title} {first_author} {reference.year or ''}", limit)


def read_work(body: bytes) -> Paper:
    return read_reply(body, _One).message.paper()


def read_list(body: bytes) -> list[Paper]:
    return [work.paper() for work in read_reply(body, _List).works if work.title and not work.is_about_another]


def _list(workspace: Workspace, field: str, text: str, limit: int) -> list[Paper]:
    query = plain_query(text)
    if not query or limit < 1:
        return []
    return Client(workspace, SEARCH).listing(_WORKS, read_list, {field: query, "rows": min(limit, _LARGEST)})[:limit]
