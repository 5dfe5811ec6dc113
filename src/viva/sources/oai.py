"""arXiv's OAI-PMH: every record of a category that changed since a day."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from email.utils import parsedate_to_datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from viva.sources.arxiv_records import ARXIV, author_names, line, record, sound_xml, utc
from viva.sources.http import Client, Transient, Unavailable
from viva.workspace.errors import BadInput
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

OAI = replace(ARXIV, accept="text/xml, application/xml")
EVERYTHING = "*"
# The server refuses an earlier `from`.
_EARLIEST = "2005-09-16"
_OWN_GROUP = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")
_PHYSICS = re.compile(r"astro-ph|cond-mat|gr-qc|hep-(ex|lat|ph|th)|math-ph|nlin|nucl-(ex|th)|physics|quant-ph")


class ExpiredToken(Unavailable):
    """Tokens last until midnight UTC. The harvest has to start again from a date."""


@dataclass(frozen=True)
class Harvested:
    papers: list[Paper]
    token: str | None  # leads to the next page; None on the last
    latest: str  # the last day on which a record of this page changed; empty if it has none
    unreadable: list[str] = field(default_factory=list)


def harvest(
    workspace: Workspace, category: str, since: str | None, token: str | None, sleep: float | None = None
) -> Iterator[Harvested]:
    """Page by page, from `token` if there is one, and else from the day `since` (YYYY-MM-DD) or the beginning."""
    # Only arXivRaw has the first version's date.
    first = {"metadataPrefix": "arXivRaw"} | ({} if category == EVERYTHING else {"set": set_of(category)})
    first |= {"from": since} if since and since > _EARLIEST else {}
    client, used = Client(workspace, OAI, sleep), {token}
    while True:
        params = {"verb": "ListRecords"} | ({"resumptionToken": token} if token else first)
        page = client.get("https://oaipmh.arxiv.org/oai", lambda body: read_records(body, category), params)
        if page is None:
            raise Unavailable("arXiv's OAI-PMH was not found at its address (HTTP 404).", "Try again later.")
        if page.token and page.token in used:
            raise Unavailable("arXiv's OAI-PMH gave the same page twice.", "Try again later.")
        for name in page.unreadable:
            logger.warning("Skipped an arXiv record that can't be read: %s", name)
        yield page
        if not (token := page.token):
            return
        used.add(token)


def set_of(category: str) -> str:
    """`cs.RO` is the set `cs:cs:RO`, and `hep-th` is `physics:hep-th`."""
    archive, _, subject = category.strip().lower().rstrip(".*").partition(".")
    if archive not in _OWN_GROUP and not _PHYSICS.fullmatch(archive):
        raise _no_such(category)
    group = archive if archive in _OWN_GROUP else "physics"
    if not subject:
        return group if archive in _OWN_GROUP else f"{group}:{archive}"
    return f"{group}:{archive}:{subject.upper() if len(subject) == 2 else subject}"


def read_records(body: bytes, category: str) -> Harvested:
    sound, unreadable = sound_xml(body, "record")
    try:
        root = ElementTree.fromstring(sound)
    except ElementTree.ParseError as fault:
        raise Transient("the reply is not XML") from fault
    if (error := root.find("{*}error")) is not None:
        return _refusal(error, category)
    listed = root.find("{*}ListRecords")
    if listed is None or not (len(listed) or unreadable):
        raise Transient("the reply is not a list of records")
    papers, days = [], [""]
    for entry in listed.iterfind("{*}record"):
        days.append((utc(_text(entry, "header/{*}datestamp")) or "")[:10])
        raw = entry.find("{*}metadata/{*}arXivRaw")
        if raw is not None and (paper := _paper(raw)):
            papers.append(paper)
        elif entry.find("{*}header[@status='deleted']") is None:
            unreadable.append(_text(entry, "header/{*}identifier") or "one without an id")
    return Harvested(papers, _text(listed, "resumptionToken") or None, max(days), unreadable)


def _refusal(error: Element, category: str) -> Harvested:
    """Errors come with status 200, and one of them is an ordinary empty result."""
    code, reason = error.get("code"), line(error.text)
    if code in ("badArgument", "noRecordsMatch") and re.search(r"\bset (argument )?(does|is)", reason, re.IGNORECASE):
        raise _no_such(category)
    if code == "noRecordsMatch":
        return Harvested([], None, "")
    if code == "badResumptionToken":
        raise ExpiredToken("arXiv no longer knows where this harvest stood.", "Run it again.")
    if code == "badArgument":
        raise BadInput(f"arXiv can't list `{category}` ({reason or code}).", "Check the category and the date.")
    raise Unavailable(f"arXiv's OAI-PMH reports {code} ({reason}).", "Try again later.")


def _no_such(category: str) -> BadInput:
    return BadInput(f"arXiv has no category `{category}`.", "Write it like cs.RO, stat.ML, hep-th or cs.")


def _paper(raw: Element) -> Paper | None:
    versions = raw.findall("{*}version")
    name = parse_arxiv(_text(raw, "id") + (versions[-1].get("version", "") if versions else ""))
    title, categories = _text(raw, "title"), _text(raw, "categories").split()
    if not name or not title:
        return None
    dates = [_date(version) for version in versions] or [""]
    return record(
        name,
        title=title,
        authors=author_names(_text(raw, "authors")),
        summary=_text(raw, "abstract"),
        published=dates[0],
        updated=utc(dates[-1]),
        comment=_text(raw, "comments"),
        venue=_text(raw, "journal-ref") or None,
        doi=_text(raw, "doi"),
        primary_category=categories[0] if categories else None,
        categories=categories,
    )


def _date(version: Element) -> str:
    try:
        return parsedate_to_datetime(_text(version, "date")).isoformat()
    except ValueError:
        return ""


def _text(parent: Element, path: str) -> str:
    return line(parent.findtext(f"{{*}}{path}"))
