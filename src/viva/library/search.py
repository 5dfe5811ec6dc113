"""Keyword search over the library and the catalogue."""

import logging
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel

from viva.library.catalogue import read_catalogue
from viva.library.index import KeywordIndex
from viva.library.ranking import fused_scores
from viva.library.shelf import stamp
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text
from viva.workspace.papers import Paper, read_paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

# Notes count for less: they also speak of other papers, and only some papers have them.
_WEIGHTS = {"title": 2.0, "authors": 1.0, "abstract": 1.0, "notes": 0.5}
# Fusion looks below the top k, where a paper that suits every query may stand.
_FUSION_DEPTH = 50

Stamped = tuple[tuple[Path, tuple[int, int]], ...]


class Hit(BaseModel):
    paper: Paper
    score: float  # BM25 for one query, and the sum of reciprocal ranks for several


@dataclass(frozen=True)
class _Collection:
    papers: list[Paper]
    index: KeywordIndex

    def search(self, queries: list[str], k: int) -> list[Hit]:
        if len(queries) == 1:
            return [Hit(paper=self.papers[at], score=score) for at, score in self.index.search(queries[0], k)]
        rankings = [[hit.paper for hit in self.search([query], max(k, _FUSION_DEPTH))] for query in queries]
        by_id = {paper.id: paper for ranking in rankings for paper in ranking}
        scores = fused_scores([[paper.id for paper in ranking] for ranking in rankings])
        return [Hit(paper=by_id[name], score=score) for name, score in scores.items()][: max(k, 0)]


def search(workspace: Workspace, queries: list[str], k: int) -> list[Hit]:
    """The library's best `k` papers for the queries, by title, authors, abstract and notes."""
    files = [path for name in ("metadata.json", "notes.md") for path in sorted(workspace.papers.glob(f"*/*/{name}"))]
    return _library(_stamped(files)).search(queries, k)


def search_catalogue(workspace: Workspace, queries: list[str], k: int) -> list[Hit]:
    """The same over the files that the `catalogue` setting lists. One that can't be read is an error."""
    files = [workspace.root / Path(name).expanduser() for name in workspace.settings.catalogue]
    return _catalogue(_stamped(files)).search(queries, k)


def _stamped(files: list[Path]) -> Stamped:
    """A cache key that changes when any of the files does."""
    return tuple((path, stamp(path)) for path in files)


@lru_cache(maxsize=1)
def _library(files: Stamped) -> _Collection:
    papers, notes = {}, {}
    for path, _ in files:
        try:
            if path.name == "notes.md":
                notes[path.parent] = read_text(path)
            else:
                papers[path.parent] = read_paper(path.parent).paper
        except BadInput as error:
            logger.warning("Left out of the search: %s", error)
    return _collect([(paper, notes.get(folder, "")) for folder, paper in papers.items()])


@lru_cache(maxsize=1)
def _catalogue(files: Stamped) -> _Collection:
    return _collect([(paper, "") for path, _ in files for paper in read_catalogue(path)])


def _collect(entries: list[tuple[Paper, str]]) -> _Collection:
    unique = {paper.id: (paper, notes) for paper, notes in entries}.values()
    documents = (
        {"title": paper.title, "authors": " ".join(paper.authors), "abstract": paper.summary, "notes": notes}
        for paper, notes in unique
    )
    return _Collection([paper for paper, _ in unique], KeywordIndex(_WEIGHTS, documents))
