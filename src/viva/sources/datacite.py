"""DataCite's record of a DOI: data sets, software, theses and many preprints."""

from pydantic import AliasPath, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from viva.sources.arxiv_records import record
from viva.sources.csl import Item
from viva.sources.http import Client, Service
from viva.sources.records import DAY, LACKS, doi_path, identified, read_reply
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

# 500 requests in five minutes.
API = Service("DataCite", "application/vnd.api+json", interval=0.6, lifetime=DAY, json_only=True, absence=LACKS)


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Creator(_Part):
    name: str | None = None
    name_type: str | None = None
    given_name: str | None = None
    family_name: str | None = None

    def as_csl(self) -> dict[str, str | None] | str:
        if self.family_name:
            return {"family": self.family_name, "given": self.given_name}
        return {"literal": self.name} if self.name_type == "Organizational" else self.name or ""


class _Title(_Part):
    title: str | None = None
    title_type: str | None = None


class _Description(_Part):
    description: str | None = None
    description_type: str | None = None


class _Work(_Part):
    doi: str
    titles: list[_Title] = []
    creators: list[_Creator] = []
    descriptions: list[_Description] = []
    publication_year: str | None = None
    publisher: str | None = None
    container: str | None = Field(None, validation_alias=AliasPath("container", "title"))
    kind: str | None = Field(None, validation_alias=AliasPath("types", "citeproc"))

    def described(self, kind: str) -> str:
        return next((text.description or "" for text in self.descriptions if text.description_type == kind), "")


class _Reply(BaseModel):
    work: _Work = Field(validation_alias=AliasPath("data", "attributes"))


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """None if DataCite lacks it, as it lacks the DOIs of other agencies."""
    return Client(workspace, API).get(f"https://api.datacite.org/dois/{doi_path(doi)}", read_work)


def read_work(body: bytes) -> Paper:
    work = read_reply(body, _Reply).work
    item = {
        "DOI": work.doi,
        "type": work.kind,
        "title": [title.title for title in sorted(work.titles, key=lambda title: bool(title.title_type))],
        "subtitle": [title.title for title in work.titles if title.title_type == "Subtitle"],
        "author": [creator.as_csl() for creator in work.creators],
        "abstract": work.described("Abstract"),
        "issued": work.publication_year,
        "publisher": work.publisher,
        "container-title": work.container,
    }
    paper = identified(Item.model_validate(item).reference())
    if name := parse_arxiv(work.doi):
        # arXiv deposits the authors' comment, which may tell of a withdrawal, as a further description.
        noted = record(name, published="", summary=paper.summary, comment=work.described("Other"), doi="", title="")
        return paper.model_copy(update={"comment": noted.comment, "withdrawn": noted.withdrawn})
    return paper
