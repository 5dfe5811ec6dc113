"""A group's matches on arXiv: from the query API, or else from OAI-PMH or the daily feed."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from itertools import islice

from viva.library.watches import Watch
from viva.sources import arxiv, daily, oai
from viva.sources.http import Busy, Refused
from viva.workspace.errors import VivaError
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace
from viva.workspace.settings import is_offline

logger = logging.getLogger(__name__)

# With 2,500 records a page, this is some months of all of arXiv.
_MOST_HARVEST_PAGES = 60


@dataclass
class Listing:
    papers: dict[str, Paper] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)
    via: str | None = None  # what stood in for the query API
    fault: str | None = None  # why some matches may be missing

    def add(self, papers: list[Paper], unreadable: list[str]) -> None:
        self.papers |= {paper.id: paper for paper in papers}
        self.unreadable.update(unreadable)

    def newest_first(self) -> list[Paper]:
        return sorted(self.papers.values(), key=lambda paper: (paper.published, paper.id), reverse=True)


class Lister:
    """Lists for one run. What it learns of arXiv's state, and what it harvests, serves all of the run's groups."""

    def __init__(self, workspace: Workspace, sleep: float | None) -> None:
        self._workspace, self._sleep = workspace, sleep
        self._harvests: dict[str, tuple[date, Listing]] = {}
        self._down: dict[str, str] = {}
        self._blocked = False

    @property
    def api_is_down(self) -> bool:
        return self._blocked or "query API" in self._down

    def matches(self, watch: Watch, since: date | None, enough: Callable[[Listing], bool] | None) -> Listing:
        """The matches since a day. With `enough`, the query API is read further back, until that holds."""
        listing = Listing()
        first_day = max(arxiv.FIRST_DAY, f"{watch.filters.min_year or 0:04}-01-01", "" if enough else str(since))
        fault = self._try("query API", lambda: self._query(watch, first_day, enough, listing))
        if fault is None or is_offline() or self._blocked:
            listing.fault = fault
            return listing
        logger.warning("%s: %s Trying arXiv's other services.", watch.name, fault)
        if since:
            listing.fault = self._try("OAI-PMH", lambda: self._harvest(watch, since, listing))
            if listing.fault is None:
                return listing
        self._salvage(watch, listing, has_harvested=bool(since))
        listing.fault = " ".join(filter(None, [fault, listing.fault, "The next run reads what is missing."]))
        return listing

    def _salvage(self, watch: Watch, listing: Listing, has_harvested: bool) -> None:
        """The latest papers, which are better than none, though they cover no window."""
        if watch.categories:
            self._try("daily feed", lambda: self._daily(watch, listing))
        if not listing.papers and not has_harvested:
            last_week = datetime.now(UTC).date() - timedelta(days=7)
            self._try("OAI-PMH", lambda: self._harvest(watch, last_week, listing))

    def _try(self, service: str, read: Callable[[], None]) -> str | None:
        """What went wrong, if anything."""
        if self._blocked:
            return "arXiv has blocked this address (HTTP 403), so it was not asked again."
        if service in self._down:
            return self._down[service]
        try:
            read()
        except VivaError as error:
            fault = f"The {service} failed. {error.message}"
            if isinstance(error, Busy):
                self._down[service] = fault
            # arXiv treats persisting after a 403 as an attack.
            self._blocked = isinstance(error, Refused) and error.status == 403
            return fault
        return None

    def _query(self, watch: Watch, first_day: str, enough: Callable[[Listing], bool] | None, listing: Listing) -> None:
        for page in arxiv.newest_first(self._workspace, watch.arxiv_query, first_day, self._sleep):
            listing.add(page.papers, page.unreadable)
            if enough and enough(listing):
                return

    def _harvest(self, watch: Watch, since: date, listing: Listing) -> None:
        """A record changes no earlier than it is submitted, so the changes since a day hold all that was submitted."""
        for category in watch.categories or [oai.EVERYTHING]:
            harvested = self._harvested(category, since)
            recent = [paper for paper in harvested.papers.values() if not is_before(paper, since)]
            listing.add([paper for paper in recent if watch.matches(paper)], list(harvested.unreadable))
            listing.via = "OAI-PMH"

    def _harvested(self, category: str, since: date) -> Listing:
        if category not in self._harvests or self._harvests[category][0] > since:
            found = Listing()
            pages = oai.harvest(self._workspace, category, str(since), None, self._sleep)
            for page in islice(pages, _MOST_HARVEST_PAGES):
                found.add([paper for paper in page.papers if not is_before(paper, since)], page.unreadable)
            if page.token:
                raise VivaError(f"Too much has changed since {since} to read it all that way.")
            self._harvests[category] = since, found
        return self._harvests[category][1]

    def _daily(self, watch: Watch, listing: Listing) -> None:
        announced = daily.announced(self._workspace, watch.categories, self._sleep)
        listing.add([paper for paper in announced if paper.id not in listing.papers and watch.matches(paper)], [])
        listing.via = "the daily feed"


def is_before(paper: Paper, day: date) -> bool:
    """A paper of which only the month is known is before a day only if all of that month is."""
    return paper.published[:10] < str(day)[: len(paper.published)]
