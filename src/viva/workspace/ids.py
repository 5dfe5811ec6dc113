"""arXiv ids and DOIs, in the many ways that people write them."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_ARXIV = re.compile(
    rf"""
    (?: (?:https?://)? (?:[a-z]+\.)? arxiv\.org/(?:abs|pdf|html|format)/
      | (?:oai:)? arxiv(?:\.org)? [:\s]\s*
      | 10\.48550/arxiv\. )?
    (?: (?P<new>{_MONTH}\.\d{{4,5}})
      | (?P<archive>[a-z]+(?:-[a-z]+)?) (?:\.[a-z-]+)? / (?P<old>{_MONTH}\d{{3}}) )
    (?: v(?P<version>[1-9]\d{{0,2}}) )?
    (?:\.pdf)? /? (?: [?\#].* | \s*\[[\w.-]+\] )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_DOI = re.compile(
    r"(?:(?P<url>(?:https?://)?(?:dx\.|www\.)?doi\.org/)|doi[:\s]\s*)?(?P<doi>10\.\d{4,9}(?:\.\d+)*(?:/|%2f)\S+)",
    re.IGNORECASE,
)
_SHORT_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:\s*)?(10/[a-z][a-z0-9]+)", re.IGNORECASE)
_ARXIV_MENTION = re.compile(
    r"(?:arxiv(?:\.org/\w+/|\.|[:\s]\s*)|\babs/)((?:[a-z.-]+/\d{7}|\d{4}\.\d{4,5})(?:v\d+)?)(?!\d)", re.IGNORECASE
)


class ArxivId(NamedTuple):
    id: str
    version: int | None = None

    def __str__(self) -> str:
        return f"{self.id}v{self.version}" if self.version else self.id


def parse_arxiv(text: str) -> ArxivId | None:
    """The paper that all of `text` names: an id, a link to arXiv, or arXiv's own DOI."""
    found = _ARXIV.fullmatch(parse_doi(text) or _unwrap(text))
    if not found:
        return None
    plain = found["new"] or f"{found['archive'].lower()}/{found['old']}"
    return ArxivId(plain, int(found["version"]) if found["version"] else None)


def parse_doi(text: str) -> str | None:
    """The DOI that all of `text` names, bare and in lower case, since DOIs ignore case."""
    found = _DOI.fullmatch(_unwrap(text))
    if not found:
        return None
    return (unquote(re.split(r"[?#]", found["doi"])[0]) if found["url"] else found["doi"]).lower()


def parse_short_doi(text: str) -> str | None:
    """An abbreviation from shortdoi.org, such as `10/abc123`, which only doi.org can expand."""
    found = _SHORT_DOI.fullmatch(_unwrap(text))
    return found[1].lower() if found else None


def find_arxiv(text: str) -> ArxivId | None:
    """The first arXiv id that `text` marks as one, as `arXiv preprint arXiv:2501.01234` and `abs/2501.01234` do."""
    return next(filter(None, (parse_arxiv(found[1]) for found in _ARXIV_MENTION.finditer(text))), None)


def canonical(name: str) -> str:
    """One spelling for all the ways to write a paper's name, to compare names by."""
    arxiv = parse_arxiv(name)
    return arxiv.id if arxiv else parse_doi(name) or name.strip().casefold()


def _unwrap(text: str) -> str:
    return text.strip().strip("<>.,;")
