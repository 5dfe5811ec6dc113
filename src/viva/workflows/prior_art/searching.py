"""Running the queries on every source, and choosing the works that the novelty-checker is shown."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

from pydantic import BaseModel

from viva.evidence.references.results import Status
from viva.evidence.references.verify import verify
from viva.library.identity import identifiers, squash
from viva.library.likeness import likeness
from viva.library.ranking import fuse, term_counts
from viva.library.rerank import passage
from viva.library.search import Scope, search
from viva.sources import arxiv, openalex, semantic_scholar
from viva.sources.reference import Reference
from viva.sources.words import content_words
from viva.workflows.prior_art.records import Search, SourceReport
from viva.workflows.prior_art.schemas import WebFind
from viva.workspace.errors import VivaError
from viva.workspace.files import slugify
from viva.workspace.ids import parse_arxiv, parse_doi
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

_HITS_A_QUERY = 8
_COMPARED = 64  # by meaning; each that is new takes a sixteenth of a second to embed
_ABSTRACT_CHARS = 2_000  # arXiv's own limit is 1,920
# A catalogue covers a topic if this many hits hold three words of their query. In 101,000 computing abstracts, eight
# ideas in computing had 11 to 53 such hits, three in other sciences 0 to 7, and three on the border 3 to 12.
_ON_TOPIC = 10

Find = Callable[[Workspace, str, int], list[Paper]]


def _held(scope: Scope, workspace: Workspace, query: str, k: int) -> list[Paper]:
    return [hit.paper for hit in search(workspace, query, k, keyword=True, scope=scope, full_text=False)]


_LOCAL: dict[str, Find] = {"library": partial(_held, Scope.LIBRARY), "catalogue": partial(_held, Scope.CATALOGUE)}
_SERVICES: dict[str, Find] = {
    "arxiv": arxiv.search,
    "semantic-scholar": semantic_scholar.search,
    "openalex": openalex.search,
}


class Wanted(BaseModel):
    queries: list[str]
    gist: str
    limit: int
    web_finds: list[WebFind] = []
    seen: list[Paper] = []  # in an earlier round


def search_everywhere(workspace: Workspace, wanted: Wanted) -> Search:
    reports, pool = [], _Pool(wanted.seen)
    for name in workspace.settings.prior_art_sources:
        report, found = _ask(workspace, name, wanted)
        reports.append(report)
        for query, works in found.items():
            pool.add(query, works, is_wide=name != "library")
    resolved, unverified = _resolve(workspace, wanted.web_finds)
    if wanted.web_finds:
        reports.append(SourceReport(name="the web", is_wide=True, hits=len(resolved)))
    works = pool.best(workspace, wanted, first=resolved)
    trimmed = [work.model_copy(update={"summary": work.summary[:_ABSTRACT_CHARS]}) for work in works]
    today = date.today().isoformat()
    return Search(date=today, queries=wanted.queries, sources=reports, works=trimmed, unverified=unverified)


def _ask(workspace: Workspace, name: str, wanted: Wanted) -> tuple[SourceReport, dict[str, list[Paper]]]:
    report, found = SourceReport(name=name, is_wide=name in _SERVICES), {}
    try:
        if name in _LOCAL:  # these rank by any of the words, and nothing leaves the computer
            for query in (*wanted.queries, wanted.gist):
                found[query] = _LOCAL[name](workspace, query, _HITS_A_QUERY)
        else:
            for query in wanted.queries:
                found[query] = _widening(workspace, _SERVICES[name], query)
    except VivaError as error:
        report.fault = error.message.rstrip(".")
    report.hits = len({work.id for works in found.values() for work in works})
    if name == "catalogue":
        report.is_wide = workspace.settings.catalogue_is_wide or _covers(found, wanted.queries)
        report.remark = None if report.is_wide or wanted.seen else "too few on the topic to clear an idea"
    return report, found


def _widening(workspace: Workspace, find: Find, query: str) -> list[Paper]:
    """A service wants every word, so an empty search is tried again without its last one."""
    found, words = find(workspace, query, _HITS_A_QUERY), content_words(query)
    return found or (find(workspace, " ".join(words[:-1]), _HITS_A_QUERY) if len(words) > 2 else [])


def _covers(found: dict[str, list[Paper]], queries: list[str]) -> bool:
    on_topic = set()
    for query in queries:
        works = found.get(query, [])
        asked, *texts = term_counts([query, *map(passage, works)])
        shared = [len(asked.keys() & text.keys()) for text in texts]
        on_topic |= {work.id for work, words in zip(works, shared, strict=True) if words >= min(3, len(asked))}
    return len(on_topic) >= _ON_TOPIC


def _resolve(workspace: Workspace, finds: list[WebFind]) -> tuple[list[Paper], list[str]]:
    """What an agent saw on the web counts only as a record that agrees with it."""
    references = [
        Reference(kind="article", title=find.title, arxiv=parse_arxiv(find.link), doi=parse_doi(find.link))
        for find in finds
    ]
    resolved, unverified = [], []
    for result in verify(workspace, references, workspace.settings.asks_services) if finds else []:
        if (paper := result.match) and result.status is Status.VERIFIED:
            resolved.append(paper.model_copy(update={"id": paper.id or paper.doi or slugify(paper.title)}))
        else:
            unverified.append(result.reference.title)
    return resolved, unverified


class _Pool:
    """The hits of all sources. A work that several hold, under an id or a title, counts once."""

    def __init__(self, seen: Iterable[Paper]) -> None:
        self._works: dict[str, Paper] = {}
        self._names: dict[str, str] = {}
        self._seen = {self._name(work) for work in seen}
        self._rankings: dict[str, list[list[str]]] = {}
        self._wide: set[str] = set()

    def add(self, query: str, works: list[Paper], is_wide: bool) -> None:
        names = [name for name in map(self._name, works) if name not in self._seen]
        # A small library has a best hit for any query, so only its first few take part, and none leads by right.
        self._rankings.setdefault(query, []).append(names if is_wide else names[:2])
        self._wide |= set(names) if is_wide else set()

    def best(self, workspace: Workspace, wanted: Wanted, first: list[Paper]) -> list[Paper]:
        """Each query's best hit is kept. The other places go by fused rank and by likeness to the idea."""
        fused = fuse([ranking for rankings in self._rankings.values() for ranking in rankings])
        by_query = ([name for name in fuse(rankings) if name in self._wide] for rankings in self._rankings.values())
        leaders = [ranking[0] for ranking in by_query if ranking]
        compared = list(dict.fromkeys([*leaders, *fused]))[:_COMPARED]
        texts = [passage(self._works[name]) for name in compared]
        cosines = likeness(workspace, texts, [wanted.gist]).cosines[:, 0].tolist() if texts else []
        alike = [name for _, name in sorted(zip(cosines, compared, strict=True), key=lambda pair: -pair[0])]
        overall = fuse([alike, alike, fused])
        chosen = dict.fromkeys([*map(self._name, first), *alike[:3], *leaders, *overall])
        order = {name: place for place, name in enumerate(overall)}
        return [self._works[name] for name in sorted(list(chosen)[: wanted.limit], key=lambda n: order.get(n, -1))]

    def _name(self, work: Paper) -> str:
        keys = [*sorted(identifiers(work)), f"title {squash(work.title) or work.title}"]
        name = next((self._names[key] for key in keys if key in self._names), work.id)
        self._names |= dict.fromkeys(keys, name)
        if name not in self._works or not self._works[name].summary:
            self._works[name] = work
        return name
