"""The scout: fetch each group's newest papers from arXiv, and store those that the library lacks."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, computed_field

from viva.library.keywords import And, Or, Query, Term, holds, matches, only_excludes, parse_keyword, to_arxiv
from viva.library.shelf import Entry, Shelf
from viva.sources import arxiv
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.papers import Paper
from viva.workspace.queries import BrokenGroup, Filters, Group, query_files, read_queries
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class GroupReport(BaseModel):
    fetched: int = 0
    kept: int = 0
    new: int = 0
    unfetched: int = 0  # older matches that the cap, or a fault, left on arXiv
    error: str | None = None


class ScoutReport(BaseModel):
    per_group: dict[str, GroupReport] = {}  # a file that can't be read stands here under its own name
    new: list[Entry] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def new_total(self) -> int:
        return len(self.new)

    @property
    def failed(self) -> bool:
        return any(group.error for group in self.per_group.values())


@dataclass(frozen=True)
class Watch:
    """What one group follows."""

    name: str
    query: Query
    filters: Filters
    arxiv_query: str

    def keeps(self, paper: Paper) -> bool:
        too_old = paper.year is not None and paper.year < (self.filters.min_year or 0)
        if too_old or any(holds(paper.title, dropped) for dropped in self.filters.drop_title_contains):
            return False
        return not self.filters.require_abstract_match or matches(self.query, paper)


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
    shelf, report = Shelf(workspace), ScoutReport()
    for watch in _chosen(_watches(workspace, query_file), group):
        tally = report.per_group[_unused(watch.name, report)] = GroupReport()
        if isinstance(watch, BrokenGroup):
            tally.error = watch.reason
            continue
        logger.info("Scouting %s.", watch.name)
        try:
            for page in arxiv.pages(workspace, watch.arxiv_query, max_per_group, "submittedDate", sleep):
                _take(shelf, watch, page, tally, report.new)
        except VivaError as error:
            tally.error = str(error)
        if tally.unfetched and not tally.error:
            logger.warning("%s: %d older matches were not fetched. Raise --max-per-group.", watch.name, tally.unfetched)
    return report


def _take(shelf: Shelf, watch: Watch, page: arxiv.Page, tally: GroupReport, new: list[Entry]) -> None:
    kept = [paper for paper in page.papers if watch.keeps(paper)]
    tally.fetched += len(page.papers)
    tally.kept += len(kept)
    tally.unfetched = page.remaining
    with shelf.locked():
        for paper in kept:
            try:
                stored, is_new = shelf.put(paper.model_copy(update={"matched_groups": [watch.name]}))
            except BadInput as error:
                tally.error = str(error)
                continue
            if is_new:
                tally.new += 1
                new.append(Entry.of(stored))


def _watches(workspace: Workspace, query_file: Path | None) -> list[Watch | BrokenGroup]:
    if query_file:
        return list(_read(query_file))
    paths = query_files(workspace)
    if not paths:
        raise BadInput(f"{workspace.queries} holds no query file.", "docs/library.md shows how to write one.")
    watches: list[Watch | BrokenGroup] = []
    for path in paths:
        try:
            watches += _read(path)
        except BadInput as error:
            watches.append(BrokenGroup(path.name, str(error)))
    return watches


def _read(path: Path) -> Iterator[Watch | BrokenGroup]:
    file = read_queries(path)
    for group in file.groups:
        try:
            if isinstance(group, BrokenGroup):
                raise BadInput(group.reason)
            yield _watch(group, file.filters)
        except BadInput as error:
            yield BrokenGroup(group.name, f"{path}, group {group.name}: {error}")


def _watch(group: Group, filters: Filters) -> Watch:
    keywords = tuple(_keyword(group, text) for text in group.keywords)
    categories = tuple(Term("cat", category) for category in group.categories)
    query = And(tuple(Or(parts) for parts in (keywords, categories) if parts))
    text = to_arxiv(query, anywhere=not filters.require_abstract_match)
    if filters.min_year:
        # arXiv takes no open end.
        last_year = max(filters.min_year, datetime.now(UTC).year + 1)
        text += f" AND submittedDate:[{filters.min_year}01010000 TO {last_year}12312359]"
    return Watch(group.name, query, filters, text)


def _keyword(group: Group, text: str) -> Query:
    keyword = parse_keyword(text)
    if keyword.mixes_operators:
        logger.warning("%s: `%s` mixes AND with OR. AND is taken first; add parentheses to be sure.", group.name, text)
    if len(group.keywords) > 1 and only_excludes(keyword.query):
        logger.warning("%s: `%s` lets in nearly every paper, since any one keyword is enough.", group.name, text)
    return keyword.query


def _chosen(watches: list[Watch | BrokenGroup], name: str | None) -> list[Watch | BrokenGroup]:
    chosen = [watch for watch in watches if name in (None, watch.name)]
    if not chosen:
        sound = ", ".join(watch.name for watch in watches if isinstance(watch, Watch)) or "none"
        faults = "".join(f" {watch.reason}" for watch in watches if isinstance(watch, BrokenGroup))
        raise BadInput(f"There is no group `{name}`.", f"The groups are: {sound}.{faults}")
    return chosen


def _unused(name: str, report: ScoutReport) -> str:
    """Two files can each have a group of one name."""
    labels = (name if number == 1 else f"{name} ({number})" for number in range(1, len(report.per_group) + 2))
    return next(label for label in labels if label not in report.per_group)
