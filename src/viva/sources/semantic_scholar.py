"""Semantic Scholar: a broad index that joins a preprint and its published version in one record."""

from pydantic import BaseModel, Field

from viva.sources.http import Client, Service, key_header
from viva.sources.records import DAY, Part, doi_path, identified, names_arxiv, plain_query, read_reply
from viva.sources.reference import Person, Reference, first_doi, iso_date, plain
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

API = Service(
    "Semantic Scholar",
    "application/json",
    interval=1,
    lifetime=DAY,
    json_only=True,
    absence=rb'\A\s*\{\s*"error"\s*:\s*"(?:Title match|Paper with id .*) not found"',
)
_PAPERS = "https://api.semanticscholar.org/graph/v1/paper"
_FIELDS = "title,authors,year,venue,journal,abstract,externalIds,publicationDate,publicationTypes,url"
_LARGEST = 100


class _Named(Part):
    name: str = ""


class _Ids(Part):
    arxiv: str = Field("", alias="ArXiv")
    doi: str = Field("", alias="DOI")


class _Work(Part):
    id: str = Field(alias="paperId")
    title: str = ""
    authors: tuple[_Named, ...] = ()
    abstract: str = ""
    year: str = ""
    date: str = Field("", alias="publicationDate")
    venue: str = ""
    journal: _Named = _Named()
    ids: _Ids = Field(_Ids(), alias="externalIds")
    types: list[str] = Field([], alias="publicationTypes")
    url: str = ""

    def paper(self) -> Paper:
        arxiv, doi = parse_arxiv(self.ids.arxiv) or parse_arxiv(self.ids.doi), first_doi(self.ids.doi)
        # `venue` can be an abbreviation such as "Nat. Mac. Intell.", and either name can be arXiv's.
        names = (self.journal.name, self.venue) if "." in self.venue else (self.venue, self.journal.name)
        reference = Reference(
            kind="inproceedings" if "Conference" in self.types else "article",
            title=plain(self.title),
            authors=[Person(family=family, given=given) for given, _, family in self._names() if family],
            date=iso_date(self.date if self.date.startswith(self.year) and self.date else self.year),
            venue=next((plain(name) for name in names if name and not names_arxiv(name)), ""),
            doi=doi,
            arxiv=arxiv,
            url="" if arxiv or doi else self.url,
            abstract=plain(self.abstract),
        )
        return identified(reference, f"s2:{self.id}")

    def _names(self) -> list[tuple[str, str, str]]:
        return [plain(author.name).rpartition(" ") for author in self.authors]


class _Matches(BaseModel):
    data: list[_Work]


class _NoMatches(BaseModel):
    """With no hits `data` is left out, so only the count tells an empty list from an error."""

    total: int = Field(le=0)


def search(workspace: Workspace, words: str, limit: int) -> list[Paper]:
    """The papers most relevant to a few plain words."""
    query = plain_query(words)
    if not query or limit < 1:
        return []
    params = {"query": query, "limit": str(min(limit, _LARGEST)), "fields": _FIELDS}
    return _client(workspace).listing(f"{_PAPERS}/search", read_list, params)[:limit]


def by_title(workspace: Workspace, title: str) -> list[Paper]:
    """The one paper whose title comes nearest, if any is near. It may be another paper."""
    query = plain_query(title)
    if not query:
        return []
    return _client(workspace).get(f"{_PAPERS}/search/match", read_list, {"query": query, "fields": _FIELDS}) or []


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """None proves nothing: Semantic Scholar lacks the DOIs of some papers that it holds."""
    return _client(workspace).get(f"{_PAPERS}/DOI:{doi_path(doi)}", read_work, {"fields": _FIELDS})


def read_work(body: bytes) -> Paper:
    return read_reply(body, _Work).paper()


def read_list(body: bytes) -> list[Paper]:
    if b'"data"' not in body:
        read_reply(body, _NoMatches)
        return []
    return [work.paper() for work in read_reply(body, _Matches).data if work.title]


def _client(workspace: Workspace) -> Client:
    return Client(workspace, API, headers=key_header("SEMANTIC_SCHOLAR_API_KEY", "x-api-key"))
