"""Search over the library and the catalogue: keywords first, then a rerank by meaning."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from viva.library.bm25 import pooled_queries
from viva.library.catalogue.store import Catalogue
from viva.library.catalogue.works import Work
from viva.library.disk_index import Damaged, Snapshot, schema
from viva.library.filters import Filters
from viva.library.identity import merged
from viva.library.library_index import library_index, twin
from viva.library.ranking import fused_scores
from viva.workspace.errors import BadInput
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

# Notes and full texts count for less: they also speak of other papers, and only some papers have them.
WEIGHTS = {"title": 2.0, "authors": 1.0, "abstract": 1.0, "notes": 0.5}
_FULL_TEXT_WEIGHT = {"text": 0.25}
# Fusion looks below the top k, where a paper that suits every query may stand.
_FUSION_DEPTH = 50
# Several records can be one paper of the library, as a preprint and its published versions are.
_SPARE_RECORDS = 5


class Scope(StrEnum):
    ALL = "all"
    LIBRARY = "library"
    CATALOGUE = "catalogue"


@dataclass(frozen=True)
class Hit:
    paper: Paper
    score: float  # for one query its BM25 or its rerank score, and for several the sum of reciprocal ranks
    in_library: bool


def search(
    workspace: Workspace,
    queries: str | Sequence[str],
    k: int = 10,
    *,
    keyword: bool = False,
    since: str | None = None,
    until: str | None = None,
    categories: str | Sequence[str] = (),
    scope: Scope = Scope.ALL,
    full_text: bool = True,
) -> list[Hit]:
    """The best `k` papers for the queries. `keyword` skips the rerank, and a date is a year, a month or a day."""
    filters = Filters(since, until, _several(categories))
    texts = _several(queries)

    def attempt() -> list[Hit]:
        sources = Sources.open(workspace, Scope(scope), filters, full_text)
        if keyword or not workspace.settings.embeddings:
            rankings = [sources.best(text, k if len(texts) == 1 else max(k, _FUSION_DEPTH)) for text in texts]
        else:
            rankings = [_reranked(workspace, sources, text, k) for text in texts]
        return _fused(rankings)[: max(k, 0)]

    try:
        return attempt()
    except Damaged:
        return attempt()


@dataclass(frozen=True)
class Sources:
    library: Snapshot
    searched: list[Snapshot]
    filters: Filters
    weights: dict[str, float]

    @classmethod
    def open(cls, workspace: Workspace, scope: Scope, filters: Filters, full_text: bool) -> "Sources":
        full_text = full_text and scope is not Scope.CATALOGUE
        library = library_index(workspace, full_text)
        searched = [] if scope is Scope.CATALOGUE else [library]
        if scope is not Scope.LIBRARY:
            catalogue = Catalogue.open(workspace)
            for fault in catalogue.faults:
                if scope is Scope.CATALOGUE:
                    raise BadInput(fault)
                logger.warning("The catalogue is incomplete. %s", fault)
            searched.append(catalogue.index)
        return cls(library, searched, filters, WEIGHTS | (_FULL_TEXT_WEIGHT if full_text else {}))

    def best(self, text: str, k: int) -> list[Hit]:
        hits = []
        for index, query in zip(self.searched, pooled_queries(text, self.weights, self.searched), strict=True):
            narrowed = self.filters.narrow(query, schema())
            if index is self.library:
                hits += [Hit(Paper.model_validate_json(held), score, True) for held, score in index.best(narrowed, k)]
            else:
                records = index.best(narrowed, k + _SPARE_RECORDS)
                hits += [self._from_catalogue(Work.load(record).paper, score) for record, score in records]
        once: dict[str, Hit] = {}
        for hit in sorted(hits, key=lambda hit: (-hit.score, hit.paper.id)):
            once.setdefault(hit.paper.id, hit)
        return list(once.values())[:k]

    def _from_catalogue(self, paper: Paper, score: float) -> Hit:
        held = twin(self.library, paper)
        return Hit(merged(held, paper), score, True) if held else Hit(paper, score, False)


def _reranked(workspace: Workspace, sources: Sources, text: str, k: int) -> list[Hit]:
    # The embedding libraries take longer to load than a whole keyword search.
    from viva.library import rerank

    hits = sources.best(text, rerank.depth(k))
    held = {hit.paper.id for hit in hits if hit.in_library}
    ranked = rerank.rerank(workspace, text, [(hit.paper, hit.score) for hit in hits])
    return [Hit(paper, score, paper.id in held) for paper, score in ranked]


def _fused(rankings: list[list[Hit]]) -> list[Hit]:
    if len(rankings) == 1:
        return rankings[0]
    hits = {hit.paper.id: hit for ranking in rankings for hit in ranking}
    scores = fused_scores([[hit.paper.id for hit in ranking] for ranking in rankings])
    return [Hit(hits[name].paper, score, hits[name].in_library) for name, score in scores.items()]


def _several(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
