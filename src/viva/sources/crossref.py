"""Crossref's record of a DOI."""

import html
import re
from itertools import takewhile
from urllib.parse import quote

from pydantic import AliasPath, BaseModel, Field, ValidationError

from viva.sources.http import Client, Service, Transient
from viva.workspace.files import Strings
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

API = Service("Crossref", "application/json", interval=0.25)


class _Author(BaseModel):
    given: str | None = None
    family: str | None = None
    name: str | None = None


class _Work(BaseModel):
    doi: str = Field(alias="DOI")
    title: Strings = []
    subtitle: Strings = []
    author: list[_Author] = []
    abstract: str | None = None
    venue: Strings = Field([], alias="container-title")
    issued: list[int | None] = Field([], validation_alias=AliasPath("issued", "date-parts", 0))


class _Reply(BaseModel):
    message: _Work


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """The work, with its DOI as its id. None if Crossref lacks it, as it lacks the DOIs of other agencies."""
    return Client(workspace, API).get(f"https://api.crossref.org/works/{quote(doi, safe='/')}", read_work)


def read_work(body: bytes) -> Paper:
    try:
        work = _Reply.model_validate_json(body).message
    except ValidationError as error:
        raise Transient("the reply is not the record of a work") from error
    title, subtitle = _plain("".join(work.title[:1])), _plain("".join(work.subtitle[:1]))
    names = [_plain(author.name or f"{author.given or ''} {author.family or ''}") for author in work.author]
    return Paper(
        id=work.doi.lower(),
        doi=work.doi.lower(),
        title=title if subtitle.casefold() in title.casefold() else f"{title}: {subtitle}",
        authors=[name for name in names if name],
        summary=_plain(re.sub(r"<jats:title>.*?</jats:title>|</jats:p>", " ", work.abstract or "")),
        published="-".join(f"{part:02}" for part in takewhile(bool, work.issued)),
        venue=_plain("".join(work.venue[:1])) or None,
        abs_url=f"https://doi.org/{quote(work.doi, safe='/')}",
    )


def _plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", markup)).split())
