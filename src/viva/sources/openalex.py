"""OpenAlex: a broad index with retractions. Single records are free, and searches draw on a daily budget."""

import re
from dataclasses import replace

from pydantic import BaseModel, Field

from viva.sources.http import Client, Service, key_header
from viva.sources.records import DAY, LACKS, Part, doi_path, identified, names_arxiv, plain_query, read_reply
from viva.sources.reference import Person, Reference, first_arxiv, first_doi, iso_date, person, plain
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

API = Service("OpenAlex", "application/json", interval=0.2, lifetime=DAY, json_only=True, absence=LACKS)
# Without a key there are 1,000 credits a day, so a search is kept for longer.
SEARCH = replace(API, interval=1, lifetime=7 * DAY, credits=10)
_WORKS = "https://api.openalex.org/works"
# It lists at most this many works on a page, and authors of a work.
_LARGEST = 100
_KINDS = {"article": "article", "review": "article", "conference-paper": "inproceedings", "book": "book"}


class _Named(Part):
    display_name: str = ""
    type: str = ""


class _Authorship(Part):
    author: _Named = _Named()
    raw_author_name: str = ""

    def person(self) -> Person:
        """The name as the work prints it, since OpenAlex can link it to the wrong person."""
        name = plain(self.raw_author_name or self.author.display_name)
        given, _, family = name.rpartition(" ")
        return person(name) if "," in name else Person(family=family, given=given)


class _Location(Part):
    source: _Named = _Named()
    raw_source_name: str = ""
    landing_page_url: str = ""

    @property
    def name(self) -> str:
        """A series or a platform holds many conferences, and the raw name says which."""
        is_broad = self.source.type in ("book series", "ebook platform")
        return plain((is_broad and self.raw_source_name) or self.source.display_name or self.raw_source_name)


class _Work(Part):
    id: str
    doi: str = ""
    title: str = ""
    type: str = ""
    publication_year: str = ""
    publication_date: str = ""
    authorships: tuple[_Authorship, ...] = ()
    primary_location: _Location = _Location()
    locations: tuple[_Location, ...] = ()
    is_retracted: bool = False
    abstract_inverted_index: dict[str, list[int]] = Field(default_factory=dict)

    def paper(self) -> Paper:
        places = [self.primary_location, *self.locations]
        arxiv, doi = first_arxiv(self.doi, *(place.landing_page_url for place in places)), first_doi(self.doi)
        # A repository that holds a copy is no venue, but a preprint's server is.
        venues = [place.name for place in places if place.source.type != "repository" or self.type == "preprint"]
        words = sorted((at, word) for word, positions in self.abstract_inverted_index.items() for at in positions)
        reference = Reference(
            kind=_KINDS.get(self.type, "misc"),
            title=plain(self.title),
            authors=[author for authorship in self.authorships if str(author := authorship.person())],
            more_authors=len(self.authorships) >= _LARGEST,
            # The first of January stands for an unknown day.
            date=iso_date(self.publication_date.removesuffix("-01-01") or self.publication_year),
            venue=next((venue for venue in venues if venue and not names_arxiv(venue)), ""),
            doi=doi,
            arxiv=arxiv,
            url="" if arxiv or doi else self.id,
            abstract=plain(" ".join(word for _, word in words)),
        )
        return identified(reference, f"openalex:{self.id.rpartition('/')[2]}", self.is_retracted)


class _List(BaseModel):
    results: list[_Work]


_SELECT = {"select": ",".join(_Work.model_fields)}


def search(workspace: Workspace, words: str, limit: int) -> list[Paper]:
    """The works most relevant to a few plain words, among those that hold them all."""
    query = plain_query(words)
    return _list(workspace, {"search": query}, limit) if query and limit > 0 else []


def by_title(workspace: Workspace, title: str, limit: int = 10) -> list[Paper]:
    """The works whose title holds all of these words, or else those before the subtitle, which OpenAlex often drops."""
    for query in dict.fromkeys(map(plain_query, (title, re.split(r"[:?] ", title)[0]))):
        if query and (found := _list(workspace, {"filter": f"title.search:{query}"}, limit)):
            return found
    return []


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """None proves nothing: OpenAlex lacks some DOIs of every agency."""
    return _client(workspace, API).get(f"{_WORKS}/doi:{doi_path(doi)}", read_work, _SELECT)


def read_work(body: bytes) -> Paper:
    return read_reply(body, _Work).paper()


def read_list(body: bytes) -> list[Paper]:
    return [work.paper() for work in read_reply(body, _List).results if work.title]


def _list(workspace: Workspace, query: dict[str, str], limit: int) -> list[Paper]:
    params = query | _SELECT | {"per_page": str(min(limit, _LARGEST))}
    return _client(workspace, SEARCH).listing(_WORKS, read_list, params)[:limit]


def _client(workspace: Workspace, service: Service) -> Client:
    return Client(workspace, service, headers=key_header("OPENALEX_API_KEY", "Authorization", "Bearer"))
