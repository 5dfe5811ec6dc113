"""doi.org, which knows every DOI, and passes a request for its record on to the agency that holds it."""

from dataclasses import replace
from urllib.parse import quote

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from viva.sources.csl import Item
from viva.sources.http import Client, Service, Transient
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

API = Service("doi.org", "application/vnd.citationstyles.csl+json", interval=0.25)


class _Registration(BaseModel):
    agency: str = Field("", alias="RA")
    status: str = ""


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """None if no record comes, which does not show that the DOI is unregistered: some agencies serve none."""
    return Client(workspace, API).get(f"https://doi.org/{quote(doi, safe='/')}", _read_work)


def is_registered(workspace: Workspace, doi: str) -> bool | None:
    """None if doi.org does not say."""
    client = Client(workspace, replace(API, accept="application/json"))
    return client.get(f"https://doi.org/ra/{quote(doi, safe='/')}", _read_registration)


def _read_work(body: bytes) -> Paper | None:
    try:
        return Item.model_validate_json(body).reference().to_paper()
    except ValidationError:
        # For an agency without records, the request ends at the publisher's page.
        return None


def _read_registration(body: bytes) -> bool | None:
    try:
        (answer,) = TypeAdapter(tuple[_Registration]).validate_json(body)
    except ValidationError as error:
        raise Transient("the reply names no agency") from error
    return True if answer.agency else False if "does not exist" in answer.status else None
