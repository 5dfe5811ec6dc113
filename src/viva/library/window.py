"""The rules that move a group's cursor. Each run lists the whole window again, so nothing in it can be missed."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from viva.library.listing import Listing, is_before
from viva.library.watches import Watch
from viva.sources.arxiv import FIRST_DAY
from viva.sources.arxiv_records import utc
from viva.workspace.cursors import Cursor
from viva.workspace.papers import Paper

# arXiv sorts by submission, and shows a paper up to three days later, or weeks later if moderators held it.
OVERLAP = timedelta(days=60)
_USUAL_DELAY = timedelta(days=4)
# A first run gives up filling its cap once the filters have dropped this many.
_MOST_DROPPED = 5_000
_BEGINNING = date.fromisoformat(FIRST_DAY)


def is_enough(listing: Listing, watch: Watch, cursor: Cursor | None, cap: int) -> bool:
    """Whether a listing holds a new query's newest matches up to the cap, and all of the window that it will have."""
    papers = listing.newest_first()
    kept = [paper for paper in papers if watch.keeps(paper)]
    filled = len(kept) >= cap or len(papers) - len(kept) > _MOST_DROPPED
    return filled and min(_days(papers), default=date.max) < _reach(papers, kept[:cap], cursor)


def opened(listing: Listing, watch: Watch, cursor: Cursor | None, cap: int) -> Cursor:
    """The cursor of a new or edited query. It wants the newest matches up to the cap, and all that it wanted before."""
    papers = listing.newest_first()
    kept = [paper for paper in papers if watch.keeps(paper)]
    since = _reach(papers, kept[:cap], cursor)
    left = {paper.id for paper in kept[cap:] if not cursor or is_before(paper, cursor.since)}
    left -= {paper.id for paper in kept if is_before(paper, since)}
    return Cursor(since=since, query=watch.fingerprint, seen=sorted(left.union(cursor.seen if cursor else [])))


def provisional(listing: Listing) -> Cursor | None:
    """After a first run that saw only the latest papers: where the next one must reach back to."""
    newest = _newest(listing.papers.values())
    return Cursor(since=newest - _USUAL_DELAY) if newest else None


def recovered(stored: list[Paper]) -> Cursor | None:
    """A backlog is stored oldest first, so a group had read at least up to its newest stored paper."""
    newest = _newest(stored)
    return Cursor(since=newest - OVERLAP) if newest else None


def advanced(cursor: Cursor, listing: Listing, done: set[str], waiting: list[Paper]) -> Cursor:
    """Only a whole listing moves a cursor, and never past a paper that still waits."""
    since, seen = cursor.since, done.union(cursor.seen)
    unreadable = listing.unreadable.union(cursor.unreadable if listing.fault or listing.via else [])
    if not listing.fault and (newest := _newest(listing.papers.values())):
        oldest_waiting = [date.fromisoformat(f"{paper.published}-01"[:10]) for paper in waiting]
        since = max(since, min([newest - OVERLAP, *oldest_waiting]))
        # Only the query API says for sure that a paper no longer matches.
        seen = {name for name in seen if listing.via or name in listing.papers}
        seen -= {paper.id for paper in listing.papers.values() if is_before(paper, since)}
    return Cursor(since=since, query=cursor.query, seen=sorted(seen), unreadable=sorted(unreadable))


def _reach(papers: list[Paper], taken: list[Paper], cursor: Cursor | None) -> date:
    newest = _newest(papers)
    usual = cursor.since if cursor else newest - OVERLAP if newest else _BEGINNING
    return min([usual, *_days(taken)])


def _newest(papers: Iterable[Paper]) -> date | None:
    """By the server's dates, since a mirror can lag. The clock only keeps a date in the future from counting."""
    days, today = _days(papers), datetime.now(UTC).date()
    return max((day for day in days if day <= today), default=min(days, default=None))


def _days(papers: Iterable[Paper]) -> list[date]:
    return [date.fromisoformat(time[:10]) for paper in papers if (time := utc(paper.published))]
