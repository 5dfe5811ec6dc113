"""What the services that answer in JSON have in common: their queries, their replies and their records."""

import re
import unicodedata
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from viva.sources.http import Transient
from viva.sources.reference import Reference
from viva.workspace.papers import Paper

Reply = TypeVar("Reply", bound=BaseModel)

DAY = 86_400
# A registry's 404 for one DOI. It is loose, since such a miss only passes the question on to the next service.
LACKS = rb"(?i)\A\s*\Z|not found|doesn't exist"
# OpenAlex refuses a query of more than 1,500 characters, or an address of more than 4 KB.
_LONGEST_QUERY = 400
_ARXIV = re.compile(r"(?i)\barxiv\b|^corr\b|^computing research repository")
# Publishers put these before a title. With another case or without the colon, the word belongs to the title.
_MARK = re.compile(r"(?P<word>RETRACTED|WITHDRAWN|Retracted)(?: (?i:article|chapter))?: +")


class Part(BaseModel):
    """A part of a reply in which any value may be null."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = {key: value for key, value in data.items() if value is not None}
        return known | {key: [one for one in value if one] for key, value in known.items() if isinstance(value, list)}


def read_reply(body: bytes, shape: type[Reply]) -> Reply:
    try:
        return shape.model_validate_json(body)
    except ValidationError as error:
        raise Transient("the reply is cut off, or is not what was asked for") from error


def identified(reference: Reference, own_id: str = "", retracted: bool = False) -> Paper:
    """A service's record, under its arXiv id, else its DOI, else the service's own id."""
    mark = _MARK.match(reference.title)
    withdrawn = bool(mark and mark["word"] == "WITHDRAWN")
    paper = reference.to_paper()
    paper.id = paper.arxiv_id or paper.doi or own_id
    paper.title = reference.title[mark.end() if mark else 0 :]
    paper.venue = None if names_arxiv(paper.venue or "") else paper.venue
    paper.withdrawn = withdrawn or None
    paper.retracted = retracted or bool(mark and not withdrawn) or None
    return paper


def names_arxiv(venue: str) -> bool:
    return bool(_ARXIV.search(venue))


def doi_path(doi: str) -> str:
    """A DOI as part of an address, in which `/../` would lead to another page."""
    return re.sub(r"/(?=\.\.?(?:/|$))", "%2F", quote(doi, safe="/", errors="replace"))


def without_maths(title: str) -> str:
    """Each service spells a formula in its own way."""
    return re.sub(r"\$[^$]*\$", " ", title)


def plain_query(text: str) -> str:
    """Words in lower case, with nothing that a service could take for an operator, a wildcard or a filter."""
    folded = unicodedata.normalize("NFKC", without_maths(text)).lower().replace("\u2019", "'")
    query = " ".join(re.findall(r"[^\W_]+(?:['.][^\W_]+)*", folded))
    return query if len(query) <= _LONGEST_QUERY else query[:_LONGEST_QUERY].rsplit(" ", 1)[0]
