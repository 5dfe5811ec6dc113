"""What the scout follows: each group of the query files, as a query for arXiv and a local filter."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from viva.library.keywords import And, Or, Query, category_query, holds, matches, only_excludes, parse_keyword, to_arxiv
from viva.workspace.errors import BadInput
from viva.workspace.files import sha256
from viva.workspace.papers import Paper
from viva.workspace.queries import BrokenGroup, Filters, Group, query_files, read_queries
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Watch:
    name: str
    key: str  # with the file's name, since two files can each have a group of one name
    query: Query
    filters: Filters
    arxiv_query: str
    categories: list[str]

    @property
    def fingerprint(self) -> str:
        return sha256(self.arxiv_query + self.filters.model_dump_json())[:16]

    def matches(self, paper: Paper) -> bool:
        """Whether arXiv's query would find the paper."""
        return matches(self.query, paper, anywhere=not self.filters.require_abstract_match)

    def keeps(self, paper: Paper) -> bool:
        """Whether a paper that the query found passes the filters."""
        too_old = paper.year is not None and paper.year < (self.filters.min_year or 0)
        if too_old or any(holds(paper.title, dropped) for dropped in self.filters.drop_title_contains):
            return False
        return not self.filters.require_abstract_match or self.matches(paper)


def read_watches(workspace: Workspace, query_file: Path | None, group: str | None) -> list[Watch | BrokenGroup]:
    """The groups of one query file, or of all. A faulty group or file costs only itself."""
    return _chosen(_watches(workspace, query_file), group)


def _watches(workspace: Workspace, query_file: Path | None) -> list[Watch | BrokenGroup]:
    if query_file:
        return list(_read(workspace, query_file))
    paths = query_files(workspace)
    if not paths:
        raise BadInput(f"{workspace.queries} holds no query file.", "docs/scout.md shows how to write one.")
    watches: list[Watch | BrokenGroup] = []
    for path in paths:
        try:
            watches += _read(workspace, path)
        except BadInput as error:
            watches.append(BrokenGroup(path.name, str(error)))
    return watches


def _read(workspace: Workspace, path: Path) -> Iterator[Watch | BrokenGroup]:
    file = read_queries(path)
    label = path.name if path.parent.resolve() == workspace.queries.resolve() else path.resolve().as_posix()
    for group in file.groups:
        try:
            if isinstance(group, BrokenGroup):
                raise BadInput(group.reason)
            yield watch_of(group, file.filters, label)
        except BadInput as error:
            yield BrokenGroup(group.name, f"{path}, group {group.name}: {error}")


def watch_of(group: Group, filters: Filters, file: str = "") -> Watch:
    keywords = tuple(_keyword(group, text) for text in group.keywords)
    categories = tuple(category_query(category) for category in group.categories)
    query = And(tuple(Or(parts) for parts in (keywords, categories) if parts))
    text = to_arxiv(query, anywhere=not filters.require_abstract_match)
    return Watch(group.name, f"{file}: {group.name}", query, filters, text, group.categories)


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
