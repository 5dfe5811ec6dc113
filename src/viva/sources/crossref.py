"""Crossref's record of a DOI."""

from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from viva.sources.csl import Item
from viva.sources.http import Client, Service, Transient
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

API = Service("Crossref", "application/json", interval=0.25)


class _Reply(BaseModel):
    message: Item


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """The work, with its DOI as its id. None if Crossref lacks it, as it lacks the DOIs of other agencies."""
    return Client(workspace, API).get(f"https://api.crossref.org/works/{quote(doi, safe='/')}", read_work)


def read_work(body: bytes) -> Paper:
    try:
        work = _Reply.model_validate_json(body).message
    except ValidationError as error:
        raise Transient("the reply is not the record of a work") from error
    if not work.doi:
        raise Transient("the reply names no DOI")
    return work.reference().to_paper().model_copy(update={"id": work.doi.lower()})
