"""Prior art: the novelty-checker writes queries, code searches, and the novelty-checker judges what was found."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import NamedTuple

from viva.engine.run import Run
from viva.library.ranking import fuse
from viva.library.search import Scope, search
from viva.sources import arxiv
from viva.workflows.ideation import checks, contexts, rules
from viva.workflows.ideation.case import Case, PriorArt, Search, SourceReport
from viva.workflows.ideation.schemas import Judgement, Queries
from viva.workflows.ideation.verdict import novelty_line
from viva.workflows.wording import count
from viva.workspace.errors import VivaError
from viva.workspace.files import slugify
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

_HITS_A_QUERY = 5
_WORKS_SHOWN = 18
_ABSTRACT_CHARS = 2_000  # arXiv's own limit is 1,920


class _Source(NamedTuple):
    is_wide: bool
    find: Callable[[Workspace, str], list[Paper]]


def _held(workspace: Workspace, query: str, k: int, scope: Scope) -> list[Paper]:
    return [hit.paper for hit in search(workspace, query, k, keyword=True, scope=scope, full_text=False)]


_SOURCES = {
    "library": _Source(False, lambda at, query: _held(at, query, 2, Scope.LIBRARY)),
    "catalogue": _Source(True, lambda at, query: _held(at, query, _HITS_A_QUERY, Scope.CATALOGUE)),
    "arxiv": _Source(True, lambda at, query: arxiv.search(at, query, _HITS_A_QUERY)),
}


def check(run: Run, case: Case, name: str) -> None:
    key = f"{case.key}/{name}"
    queries = run.ask(f"{key}/queries", "novelty-checker", Queries, contexts.for_queries(case), lambda _: ()).answer
    found = run.step(f"{key}/search", search_everywhere, queries.all)
    run.tell(f"{key}/found", f"{found.coverage}. {count(len(found.works), 'work')} to compare.")
    judgement, lost_a_work = None, False
    if found.works:
        context, audit = contexts.for_judgement(case, found), partial(checks.check_judgement, case, found)
        passed = run.ask(f"{key}/judge", "novelty-checker", Judgement, context, audit)
        judgement = case.take(passed)
        lost_a_work = bool(passed.dropped)  # it proves no collision, but may have been one
    verdict = rules.novelty(judgement, searched_widely=found.was_wide, lost_a_work=lost_a_work)
    case.prior_art.append(PriorArt(found, judgement, verdict))
    run.tell(f"{key}/verdict", novelty_line(case.prior_art[-1]), verdict)


def search_everywhere(workspace: Workspace, queries: list[str]) -> Search:
    reports, rankings = [], []
    for name in workspace.settings.prior_art:
        if name not in _SOURCES or (name == "catalogue" and not workspace.settings.has_catalogue):
            continue
        source, found = _SOURCES[name], []
        report = SourceReport(name=name, is_wide=source.is_wide)
        try:
            for query in queries:
                found.append(source.find(workspace, query))
        except VivaError as error:
            report.fault = error.message.rstrip(".")
        report.hits = len({work.id for ranking in found for work in ranking})
        reports.append(report)
        rankings += found
    return Search(date=date.today().isoformat(), queries=queries, sources=reports, works=_best(rankings))


def _best(rankings: list[list[Paper]]) -> list[Paper]:
    """Each query's best hit, then the rest by fused rank. A work that two sources hold counts once."""
    works: dict[str, Paper] = {}
    names = [[slugify(work.title, 200) or work.id for work in ranking] for ranking in rankings]
    for ranking, ranked_names in zip(rankings, names, strict=True):
        for work, name in zip(ranking, ranked_names, strict=True):
            if name not in works or not works[name].summary:
                works[name] = work
    fused = fuse(names)
    leaders = {ranked[0] for ranked in names if ranked}
    chosen = sorted(fused, key=lambda name: name not in leaders)[:_WORKS_SHOWN]
    return [works[name].model_copy(update={"summary": works[name].summary[:_ABSTRACT_CHARS]}) for name in chosen]
