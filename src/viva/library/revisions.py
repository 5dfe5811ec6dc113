"""New versions and withdrawals of the library's papers. arXiv can't be searched for them, so it is asked by id."""

from collections.abc import Iterable
from itertools import islice

from viva.library.holdings import Holdings
from viva.library.identity import arxiv_id
from viva.library.shelf import Entry, Shelf
from viva.workspace.ids import ArxivId
from viva.workspace.papers import Paper, StoredPaper
from viva.workspace.root import Workspace

# Three requests. A larger library is gone through over several runs.
PER_RUN = 600
_OF_A_VERSION = ("version", "updated", "comment", "withdrawn", "abs_url", "pdf_url")


class Revision(Entry):
    version: str
    withdrawn: bool


def due(workspace: Workspace, after: str, known: set[str]) -> dict[str, ArxivId]:
    """The papers whose turn it is, by folder: those that follow `after`, but for the `known` ids."""
    with Holdings(workspace).current() as holdings:
        held = sorted(holdings.all(), key=lambda holding: holding.folder <= after)
        named = ((one.folder, arxiv_id(holdings.at(one.folder).paper)) for one in held if one.id not in known)
        return dict(islice(((folder, ArxivId(name.id)) for folder, name in named if name), PER_RUN))


def record_revisions(shelf: Shelf, latest: Iterable[Paper]) -> list[Revision]:
    """Bring the stored records up to these, and return the news. Titles and abstracts stay as the user has them."""
    changed = [paper for paper in latest if paper.withdrawn or (_number(paper) or 0) > 1]
    if not changed:
        return []
    with shelf.locked():
        found = [_record(shelf, stored, paper) for paper in changed if (stored := shelf.named(paper.id))]
    return [revision for revision in found if revision]


def _record(shelf: Shelf, stored: StoredPaper, latest: Paper) -> Revision | None:
    had, has = _number(stored.paper), _number(latest) or 0
    newly_withdrawn = bool(latest.withdrawn and not stored.paper.withdrawn)
    if has < (had or 0) or (has == had and not newly_withdrawn):
        return None
    update = {key: getattr(latest, key) for key in _OF_A_VERSION}
    shelf.update(StoredPaper(stored.paper.model_copy(update=update), stored.folder))
    if had is None and not newly_withdrawn:
        return None
    version = latest.version or latest.id
    return Revision(id=stored.paper.id, title=stored.paper.title, version=version, withdrawn=newly_withdrawn)


def _number(paper: Paper) -> int | None:
    name = arxiv_id(paper)
    return name.version if name else None
