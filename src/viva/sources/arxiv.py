"""arXiv's query API and its PDFs."""

import io
import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import feedparser

from viva.sources.http import Client, Service, Transient, Unavailable
from viva.sources.words import content_words
from viva.workspace.ids import ArxivId, parse_arxiv, parse_doi
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

API = Service("arXiv", "application/atom+xml", interval=3)
PDFS = replace(API, accept="application/pdf", size_limit=200_000_000)
PAGE_SIZE = 100
# The server fails when `start + max_results` passes this.
DEEPEST = 10_000

Order = Literal["relevance", "submittedDate", "lastUpdatedDate"]


@dataclass(frozen=True)
class Page:
    papers: list[Paper]
    entries: int  # with those that could not be read
    remaining: int  # the matches after this page


def look_up(workspace: Workspace, ids: list[ArxivId]) -> dict[str, Paper]:
    """Records by unversioned id. An id that arXiv doesn't know is left out."""
    found: dict[str, Paper] = {}
    for start in range(0, len(ids), PAGE_SIZE):
        batch = [str(one) for one in ids[start : start + PAGE_SIZE]]
        page = _ask(Client(workspace, API), {"id_list": ",".join(batch), "max_results": len(batch)})
        if len(page.papers) < page.entries:
            raise Unavailable("arXiv sent a record that can't be read.", "Try again later.")
        found |= {paper.id: paper for paper in page.papers}
    return found


def pages(workspace: Workspace, query: str, limit: int, order: Order, sleep: float | None = None) -> Iterator[Page]:
    """Up to `limit` matches of a query in arXiv's syntax, best or newest first, each paper once."""
    client, limit = Client(workspace, API, sleep), min(limit, DEEPEST)
    start = total = 0
    seen: set[str] = set()
    while start < limit:
        params = {"search_query": query, "sortBy": order, "sortOrder": "descending"}
        page = _ask(client, {**params, "start": start, "max_results": min(PAGE_SIZE, limit - start)}, start, total)
        # The sort has no tie-breaker, so a paper can come on two pages.
        fresh = {paper.id: paper for paper in page.papers if paper.id not in seen}
        seen |= fresh.keys()
        yield replace(page, papers=list(fresh.values()))
        start += page.entries
        total = start + page.remaining
        limit = min(limit, total)


def search(workspace: Workspace, words: str, limit: int) -> list[Paper]:
    """The papers most relevant to a few plain words, among those that hold them all."""
    query = " AND ".join(f"all:{phrase(word)}" for word in content_words(words))
    found = pages(workspace, query, limit, "relevance") if query else []
    return [paper for page in found for paper in page.papers][:limit]


def phrase(text: str) -> str:
    """Text as one quoted term. Quotes, backslashes and dollars would change the query's meaning."""
    return '"' + " ".join(re.sub(r'["\\$*?_()\[\]:\u2010-\u2015-]', " ", text).split()) + '"'


def abs_url(paper: ArxivId) -> str:
    return f"https://arxiv.org/abs/{paper}"


def download(workspace: Workspace, paper: ArxivId) -> bytes | None:
    """What arXiv serves as the paper's PDF, or None if it has none, as for a withdrawn paper."""
    return Client(workspace, PDFS).get(f"https://export.arxiv.org/pdf/{paper}", _unthrottled)


def read_feed(body: bytes, start: int = 0, promised: int = 0) -> Page:
    """Read the page that begins at `start`, of a list that earlier pages said was `promised` long."""
    # As a stream, since feedparser tries bare bytes as a file name. Abstracts hold `<`, which is no markup.
    feed = feedparser.parse(io.BytesIO(_unthrottled(body)), sanitize_html=False, resolve_relative_uris=False)
    total = feed.feed.get("opensearch_totalresults", "")
    if feed.bozo or not total.isdecimal():
        raise Transient("the reply is cut off, or is not a feed")
    if feed.entries and "/api/errors" in feed.entries[0].get("id", ""):
        raise Transient(f"it reports an error ({_line(feed.entries[0].get('summary'))})")
    if not feed.entries and start < max(int(total), promised):
        raise Transient("a page came empty before the end of the list")
    papers = [paper for entry in feed.entries if (paper := _paper(entry))]
    return Page(papers, len(feed.entries), max(0, int(total) - start - len(feed.entries)))


def _ask(client: Client, params: Mapping[str, str | int], start: int = 0, promised: int = 0) -> Page:
    page = client.get("https://export.arxiv.org/api/query", partial(read_feed, start=start, promised=promised), params)
    if page is None:
        raise Unavailable("arXiv's query API was not found at its address (HTTP 404).", "Try again later.")
    return page


def _unthrottled(body: bytes) -> bytes:
    """arXiv's throttling notice comes under any status."""
    if body[:100].strip().startswith(b"Rate exceeded"):
        raise Transient("rate exceeded")
    return body


def _paper(entry: Any) -> Paper | None:
    name, title = parse_arxiv(entry.get("id", "")), _line(entry.get("title"))
    if not name or not title:
        logger.warning("Skipped an arXiv entry that lacks an id or a title: %s", entry.get("id") or title)
        return None
    return Paper(
        id=name.id,
        arxiv_id=name.id,
        version=str(name) if name.version else None,
        title=title,
        authors=[author for each in entry.get("authors", []) if (author := _line(each.get("name")))],
        summary=_line(entry.get("summary")),
        published=_line(entry.get("published")),
        updated=_line(entry["updated"]) if "updated" in entry else None,
        venue=_line(entry.get("arxiv_journal_ref")) or None,
        # An erratum's DOI can follow the paper's.
        doi=parse_doi(_line(entry.get("arxiv_doi")).partition(" ")[0]),
        primary_category=entry.get("arxiv_primary_category", {}).get("term"),
        categories=[tag["term"] for tag in entry.get("tags", []) if tag.get("term")],
        abs_url=abs_url(name),
        pdf_url=f"https://arxiv.org/pdf/{name}",
    )


def _line(text: str | None) -> str:
    return " ".join((text or "").split())
