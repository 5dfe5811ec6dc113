"""The scout: list each group's matches on arXiv since its cursor, and store those that the library lacks."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, computed_field

from viva.library import window
from viva.library.listing import Lister, Listing, is_before
from viva.library.revisions import Revision, due, record_revisions
from viva.library.scoops import Alert, alerts, watched_ideas
from viva.library.shelf import Entry, Shelf
from viva.library.watches import Watch, read_watches, watch_of
from viva.sources import arxiv
from viva.sources.http import Unavailable
from viva.workspace.cursors import Cursor, read_cursors, write_cursors
from viva.workspace.errors import BadInput
from viva.workspace.papers import Paper, StoredPaper, stored_papers
from viva.workspace.queries import BrokenGroup, Filters, Group
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class GroupReport(BaseModel):
    fetched: int = 0  # without those that an earlier run settled, and without the backlog
    kept: int = 0
    new: int = 0
    backlog: int = 0  # new matches that the cap left for the next run
    via: str | None = None  # what stood in for the query API
    error: str | None = None

    def fail(self, reason: str) -> None:
        self.error = f"{self.error or ''} {reason}".strip()


class ScoutReport(BaseModel):
    per_group: dict[str, GroupReport] = {}  # a file that can't be read stands here under its own name
    new: list[Entry] = []
    alerts: list[Alert] = []  # new papers that may overlap a live idea
    revised: list[Revision] = []
    withdrawn: list[Revision] = []
    versions_error: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def new_total(self) -> int:
        return len(self.new)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def backlog(self) -> int:
        return sum(group.backlog for group in self.per_group.values())

    @property
    def failed(self) -> bool:
        return bool(self.versions_error) or any(group.error for group in self.per_group.values())


def scout(
    workspace: Workspace,
    query_file: Path | None = None,
    group: str | None = None,
    max_per_group: int = 50,
    sleep: float | None = None,
) -> ScoutReport:
    """Run the groups of one query file, or of all. A faulty group or file costs only itself."""
    if max_per_group < 1:
        raise BadInput(f"--max-per-group is {max_per_group}, and must be 1 or more.")
    watches = read_watches(workspace, query_file, group)
    with _alone(workspace):
        run = _Run(workspace, max_per_group, sleep)
        for watch in watches:
            tally = GroupReport(error=watch.reason) if isinstance(watch, BrokenGroup) else run.follow(watch)
            run.report.per_group[_unused(watch.name, run.report)] = tally
        run.check_versions()
    if run.arrivals:
        run.report.alerts = alerts(workspace, watched_ideas(workspace), run.arrivals)
    return run.report


def newest_and_best(workspace: Workspace, group: Group, limit: int) -> list[StoredPaper]:
    """Store up to `limit` matches of a group that has no file and no cursor: half by relevance, then half by date."""
    watch = watch_of(group, Filters())
    # More than is needed, since the local filter drops some.
    best, newest = (
        [paper for paper in arxiv.top(workspace, watch.arxiv_query, 2 * limit, order) if watch.keeps(paper)]
        for order in ("relevance", "submittedDate")
    )
    half, shelf, stored = (limit + 1) // 2, Shelf(workspace), []
    chosen = {paper.id: paper for paper in [*best[:half], *newest, *best[half:]] if not paper.withdrawn}
    with shelf.locked():
        for paper in list(chosen.values())[:limit]:
            try:
                stored.append(shelf.put(_found_by(watch, paper))[0])
            except BadInput as error:
                logger.warning("Skipped %s. %s", paper.id, error)
    return stored


class _Run:
    def __init__(self, workspace: Workspace, cap: int, sleep: float | None) -> None:
        self.report = ScoutReport()
        self.arrivals: list[Paper] = []
        self._workspace, self._cap, self._sleep = workspace, cap, sleep
        self._shelf, self._lister = Shelf(workspace), Lister(workspace, sleep)
        self._cursors = read_cursors(workspace)
        self._by_query = {cursor.query: cursor for cursor in self._cursors.groups.values()}
        self._listed: dict[str, Paper] = {}

    def follow(self, watch: Watch) -> GroupReport:
        logger.info("Scouting %s.", watch.name)
        cursor, listing = self._list(watch)
        self._listed |= listing.papers
        tally = GroupReport(via=listing.via, error=listing.fault)
        if not cursor:
            return tally
        # Before any paper is stored: a first run that was killed would otherwise start afresh, from a later day.
        self._save(watch, cursor)
        seen = set(cursor.seen)
        fresh = [
            one for one in reversed(listing.newest_first()) if not (one.id in seen or is_before(one, cursor.since))
        ]
        kept = [paper for paper in fresh if watch.keeps(paper)]
        done = self._store(watch, kept, tally) if kept else set()
        tally.fetched, tally.kept = len(fresh) - tally.backlog, len(kept) - tally.backlog
        if unreadable := listing.unreadable.difference(cursor.unreadable):
            tally.fail(f"arXiv sent entries that can't be read: {', '.join(sorted(unreadable))}.")
        self._save(watch, window.advanced(cursor, listing, done, [paper for paper in kept if paper.id not in done]))
        return tally

    def check_versions(self) -> None:
        latest = dict(self._listed)
        if self._lister.api_is_down:
            logger.warning("The library's other papers will be checked for new versions on a later run.")
        elif self._listed or not all(group.error for group in self.report.per_group.values()):
            self._look_up_due(latest)
        for revision in record_revisions(self._shelf, latest.values()):
            (self.report.withdrawn if revision.withdrawn else self.report.revised).append(revision)
        if self._cursors.groups:
            write_cursors(self._workspace, self._cursors)

    def _look_up_due(self, latest: dict[str, Paper]) -> None:
        turn = due(self._workspace, self._cursors.versions_checked_to, set(latest))
        try:
            for page in arxiv.by_id(self._workspace, list(turn.values()), self._sleep):
                latest |= {paper.id: paper for paper in page.papers}
        except Unavailable as error:
            self.report.versions_error = f"The library was not checked for new versions. {error}"
        else:
            self._cursors.versions_checked_to = next(reversed(turn), "")

    def _list(self, watch: Watch) -> tuple[Cursor | None, Listing]:
        # A group or file that was renamed is known by its query.
        cursor = self._cursors.groups.get(watch.key) or self._by_query.get(watch.fingerprint) or self._recover(watch)
        if cursor and cursor.query == watch.fingerprint:
            listing = self._lister.matches(watch, cursor.since, None)
            # One paper can stop matching by a revision, but hardly all of them.
            if not listing.papers and not listing.fault and len(cursor.seen) > 1:
                listing.fault = "arXiv lists no matches, not even those that it listed before. Try again later."
            return cursor, listing
        enough = partial(window.is_enough, watch=watch, cursor=cursor, cap=self._cap)
        listing = self._lister.matches(watch, cursor.since if cursor else None, enough)
        if listing.fault or listing.via:
            return cursor or window.provisional(listing), listing
        return window.opened(listing, watch, cursor, self._cap), listing

    def _recover(self, watch: Watch) -> Cursor | None:
        stored = stored_papers(self._workspace) if self._cursors.was_damaged else []
        return window.recovered([one.paper for one in stored if watch.name in one.paper.matched_groups])

    def _store(self, watch: Watch, papers: list[Paper], tally: GroupReport) -> set[str]:
        """Only papers that are new to the library count against the cap. Returns the ids that need nothing more."""
        done = set()
        with self._shelf.locked():
            for paper in papers:
                is_known = self._shelf.named(paper.id) is not None
                if not is_known and tally.new >= self._cap:
                    tally.backlog += 1
                    continue
                # A known paper's withdrawal is news, which `check_versions` records and reports.
                found = _found_by(watch, paper.model_copy(update={"withdrawn": None}) if is_known else paper)
                try:
                    stored, is_new = self._shelf.put(found)
                except BadInput as error:
                    tally.fail(str(error))
                    continue
                done.add(paper.id)
                if is_new:
                    tally.new += 1
                    self.report.new.append(Entry.of(stored))
                    self.arrivals.append(stored.paper)
        return done

    def _save(self, watch: Watch, cursor: Cursor) -> None:
        if self._cursors.groups.get(watch.key) != cursor:
            self._cursors.groups[watch.key] = cursor
            write_cursors(self._workspace, self._cursors)


@contextmanager
def _alone(workspace: Workspace) -> Iterator[None]:
    lock = FileLock(workspace.cache("locks") / "scout.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("Waiting for another scout in this workspace to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _found_by(watch: Watch, paper: Paper) -> Paper:
    return paper.model_copy(update={"matched_groups": [watch.name]})


def _unused(name: str, report: ScoutReport) -> str:
    """Two files can each have a group of one name."""
    labels = (name if number == 1 else f"{name} ({number})" for number in range(1, len(report.per_group) + 2))
    return next(label for label in labels if label not in report.per_group)
