"""doi.org, which knows every DOI, and passes a request for its record on to the agency that holds it."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field, RootModel, ValidationError

from viva.sources.csl import Item
from viva.sources.http import Client, Service, Unavailable
from viva.sources.records import doi_path, identified, read_reply
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

API = Service("doi.org", "application/vnd.citationstyles.csl+json", interval=0.25)
_REGISTER = replace(API, accept="application/json", json_only=True, absence=rb'"responseCode"\s*:\s*100\b')


class _Handle(BaseModel):
    # Found, not found, and found without values.
    code: Literal[1, 100, 200] = Field(alias="responseCode")


class _Registration(BaseModel):
    agency: str = Field("", alias="RA")
    status: str = ""


def look_up(workspace: Workspace, doi: str) -> Paper | None:
    """None if no record comes, which does not show that the DOI is unregistered: some agencies serve none."""
    return Client(workspace, API).get(f"https://doi.org/{doi_path(doi)}", _read_work)


def is_registered(workspace: Workspace, doi: str) -> bool | None:
    """By the DOI's handle, or else by its agency. None if doi.org does not say."""
    client = Client(workspace, _REGISTER)
    with suppress(Unavailable):
        return bool(client.get(f"https://doi.org/api/handles/{doi_path(doi)}", _read_handle))
    return client.get(f"https://doi.org/ra/{doi_path(doi)}", _read_registration)


def _read_work(body: bytes) -> Paper | None:
    try:
        return identified(Item.model_validate_json(body).reference())
    except ValidationError:
        # For an agency without records, the request ends at the publisher's page.
        return None


def _read_handle(body: bytes) -> bool:
    return read_reply(body, _Handle).code != 100


def _read_registration(body: bytes) -> bool | None:
    (answer,) = read_reply(body, RootModel[tuple[_Registration]]).root
    return True if answer.agency else False if "does not exist" in answer.status else None
