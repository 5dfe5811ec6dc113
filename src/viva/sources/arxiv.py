"""arXiv's query API and its PDFs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Literal

from viva.sources.arxiv_records import ARXIV, line, read_atom, record, utc
from viva.sources.arxiv_records import abs_url as abs_url
from viva.sources.http import Client, Params, Transient, Unavailable
from viva.sources.records import without_maths
from viva.sources.words import content_words
from viva.workspace.files import sha256
from viva.workspace.ids import ArxivId, parse_arxiv
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

API = ARXIV
SEARCH = replace(API, lifetime=3600)
PDFS = replace(API, accept="application/pdf", size_limit=200_000_000)
PAGE_SIZE = 500
IDS_AT_ONCE = 200
# The server gives at most LARGEST entries at once, and fails when `start + max_results` passes DEEPEST.
LARGEST, DEEPEST = 2_000, 10_000
# A range of dates can have no open end.
FIRST_DAY, _LAST_MINUTE = "1986-01-01", "209912312359"

Order = Literal["relevance", "submittedDate"]


@dataclass(frozen=True)
class Page:
    papers: list[Paper]
    unreadable: list[str]  # a name for each entry that is no record
    total: int  # the matches on all pages

    @property
    def entries(self) -> int:
        return len(self.papers) + len(self.unreadable)

    @property
    def names(self) -> set[str]:
        return {paper.id for paper in self.papers} | set(self.unreadable)


def look_up(workspace: Workspace, ids: list[ArxivId]) -> dict[str, Paper]:
    """Records by unversioned id. An id that arXiv doesn't know is left out."""
    found: dict[str, Paper] = {}
    for page in by_id(workspace, ids):
        if page.unreadable:
            raise Unavailable("arXiv sent a record that can't be read.", "Try again later.")
        found |= {paper.id: paper for paper in page.papers}
    return found


def by_id(workspace: Workspace, ids: list[ArxivId], sleep: float | None = None) -> Iterator[Page]:
    for start in range(0, len(ids), IDS_AT_ONCE):
        batch = [str(one) for one in ids[start : start + IDS_AT_ONCE]]
        yield _ask(Client(workspace, API, sleep), {"id_list": ",".join(batch), "max_results": len(batch)})


def top(workspace: Workspace, query: str, limit: int, order: Order) -> list[Paper]:
    """The best or newest matches of a query in arXiv's syntax. The answer may be an hour old."""
    return _list(Client(workspace, SEARCH), query, min(limit, LARGEST), order=order).papers[:limit] if limit > 0 else []


def search(workspace: Workspace, words: str, limit: int) -> list[Paper]:
    """The papers most relevant to a few plain words, among those that hold them all."""
    query = " AND ".join(f"all:{phrase(word)}" for word in content_words(words))
    return top(workspace, query, limit, "relevance") if query else []


def by_title(workspace: Workspace, title: str, limit: int = 10) -> list[Paper]:
    """The papers whose title holds all of these words, or else those whose title comes nearest."""
    terms = [f"ti:{phrase(word)}" for word in content_words(without_maths(title))]
    if not terms:
        return []
    exact = top(workspace, f"ti:{phrase(title)} OR ({' AND '.join(terms)})", limit, "relevance")
    return exact or top(workspace, " OR ".join(terms), limit, "relevance")


def newest_first(workspace: Workspace, query: str, since: str, sleep: float | None = None) -> Iterator[Page]:
    """Every match submitted on the day `since` or later. A paper can come twice, but none is left out in silence.

    Each page asks for the dates up to where the last one ended. Offsets would stop at DEEPEST, and lose papers between
    pages, since the sort has no tie-breaker.
    """
    client, low, high = Client(workspace, API, sleep), since.replace("-", "") + "0000", _LAST_MINUTE
    page = _list(client, _between(query, low, high), PAGE_SIZE)
    if not page.entries:
        # A busy server can claim that nothing matches.
        page = _list(client, _between(query, low, high), PAGE_SIZE)
    promised, names = page.total, page.names
    while page.entries < page.total:
        yield page
        last = next(filter(None, map(_minute, reversed(page.papers))), high)
        if last >= high:
            page = _one_minute(client, query, high)
            names |= page.names
            yield page
            last = f"{datetime.strptime(high, '%Y%m%d%H%M') - timedelta(minutes=1):%Y%m%d%H%M}"
        if len(names) >= promised or last < low:
            break
        before, high = len(names), last
        page = _list(client, _between(query, low, high), PAGE_SIZE, promised=1)
        if before + page.total < promised or _all_after(page, high):
            raise _short(before, promised)
        names |= page.names
    else:
        yield page
    if len(names) < promised:
        raise _short(len(names), promised)


def phrase(text: str) -> str:
    """Text as one quoted term. Quotes, backslashes and dollars would change the query's meaning."""
    return '"' + " ".join(re.sub(r'["\\$*?_()\[\]:\u2010-\u2015-]', " ", text).split()) + '"'


def download(workspace: Workspace, paper: ArxivId) -> bytes | None:
    """What arXiv serves as the paper's PDF, or None if it has none, as for a withdrawn paper."""
    return Client(workspace, PDFS).get(f"https://export.arxiv.org/pdf/{paper}", bytes)


def read_feed(body: bytes, start: int = 0, promised: int = 0) -> Page:
    """Read the page that begins at `start`, of a list that is known to be at least `promised` long."""
    feed, unreadable = read_atom(body)
    total = feed.feed.get("opensearch_totalresults", "")
    if not total.isdecimal():
        raise Transient("the reply is not a list of results")
    if feed.entries and "/api/errors" in feed.entries[0].get("id", ""):
        raise Transient(f"it reports an error ({line(feed.entries[0].get('summary'))})")
    if not feed.entries and not unreadable and start < max(int(total), promised):
        raise Transient("a page came empty before the end of the list")
    papers = []
    for entry in feed.entries:
        if paper := _paper(entry):
            papers.append(paper)
        else:
            unreadable.append(line(entry.get("id") or entry.get("title")) or sha256(repr(entry))[:12])
    return Page(papers, unreadable, int(total))


def _one_minute(client: Client, query: str, minute: str) -> Page:
    """The matches of a minute that fills a page. Only offsets can part them, so a pass may miss some."""
    papers: dict[str, Paper] = {}
    unreadable: set[str] = set()
    for size in (LARGEST, LARGEST * 3 // 4, LARGEST * 2 // 3):
        start, total = 0, 1
        while start < min(total, DEEPEST):
            page = _list(client, _between(query, minute, minute), min(size, DEEPEST - start), start, total)
            papers |= {paper.id: paper for paper in page.papers}
            unreadable.update(page.unreadable)
            start, total = start + page.entries, page.total
        if len(papers) + len(unreadable) >= total:
            break
    return Page(list(papers.values()), sorted(unreadable), total)


def _between(query: str, low: str, high: str) -> str:
    return f"{query} AND submittedDate:[{low} TO {high}]"


def _minute(paper: Paper) -> str:
    """Empty for a paper whose time could not be read."""
    return re.sub(r"\D", "", paper.published)[:12] if "T" in paper.published else ""


def _all_after(page: Page, minute: str) -> bool:
    """Whether the server ignored the dates, in which case paging by them would never end."""
    return not any("" < _minute(paper) <= minute for paper in page.papers) and page.entries < page.total


def _short(listed: int, promised: int) -> Unavailable:
    return Unavailable(f"arXiv counted {promised} matches, but listed only {listed}.", "Try again later.")


def _list(
    client: Client, query: str, size: int, start: int = 0, promised: int = 0, order: Order = "submittedDate"
) -> Page:
    params = {"search_query": query, "sortBy": order, "sortOrder": "descending"}
    return _ask(client, {**params, "start": start, "max_results": size}, start, promised)


def _ask(client: Client, params: Params, start: int = 0, promised: int = 0) -> Page:
    read = partial(read_feed, start=start, promised=promised)
    return client.listing("https://export.arxiv.org/api/query", read, params)


def _paper(entry: Any) -> Paper | None:
    name, title = parse_arxiv(entry.get("id", "")), line(entry.get("title"))
    if not name or not title:
        return None
    return record(
        name,
        title=title,
        authors=[author for each in entry.get("authors", []) if (author := line(each.get("name")))],
        summary=line(entry.get("summary")),
        published=line(entry.get("published")),
        updated=utc(line(entry["updated"])) if "updated" in entry else None,
        comment=line(entry.get("arxiv_comment")),
        venue=line(entry.get("arxiv_journal_ref")) or None,
        doi=line(entry.get("arxiv_doi")),
        primary_category=entry.get("arxiv_primary_category", {}).get("term"),
        categories=[tag["term"] for tag in entry.get("tags", []) if tag.get("term")],
    )
