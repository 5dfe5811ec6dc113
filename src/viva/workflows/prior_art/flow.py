"""The novelty-checker writes queries, code searches, the checker judges, and there may be one more round."""

from viva.engine.run import Run
from viva.engine.stops import StepFailed
from viva.library.pdf.document import Document
from viva.workflows.prior_art.judging import Comparison, idea_section
from viva.workflows.prior_art.records import PriorArt, Search
from viva.workflows.prior_art.render import novelty_line
from viva.workflows.prior_art.schemas import FirstJudgement, Judgement, Queries, QueriesAndFinds
from viva.workflows.prior_art.searching import Wanted, search_everywhere
from viva.workflows.prior_art.shelving import full_text, shelve
from viva.workflows.wording import count

AGENT = "novelty-checker"
_SHOWN, _SHOWN_LATER = 15, 7


def find_prior_art(run: Run, key: str, idea: str, earlier: PriorArt | None = None) -> PriorArt:
    """With `earlier`, the search before a rewrite, there is no further round, and its closest works come again."""
    if not run.settings.prior_art_sources:
        return PriorArt([Search(date="", queries=[], sources=[], works=[])])
    schema = QueriesAndFinds if run.can_search_web else Queries
    queries = run.ask(f"{key}/queries", AGENT, schema, idea_section(idea), lambda _: (), web=run.can_search_web).answer
    finds = queries.web_finds if isinstance(queries, QueriesAndFinds) else []
    wanted = Wanted(queries=queries.all, gist=queries.gist, limit=_SHOWN_LATER if earlier else _SHOWN, web_finds=finds)
    found = PriorArt([_search(run, f"{key}/search", wanted)])
    for close in earlier.closest if earlier else []:
        found.rounds[0].works += [] if close.paper.id in found.works else [close.paper]
    if found.works:
        comparison = Comparison(idea, queries.gist, list(found.works.values()))
        judgement = _judge(run, f"{key}/judge", Judgement if earlier else FirstJudgement, comparison, found)
        if isinstance(judgement, FirstJudgement) and not found.collisions:
            _follow_up(run, key, judgement, comparison, found)
        run.step(f"{key}/shelve", shelve, found.named)
    run.tell(f"{key}/verdict", novelty_line(found), found.verdict)
    return found


def _follow_up(run: Run, key: str, asked: FirstJudgement, first: Comparison, found: PriorArt) -> None:
    texts = _full_texts(run, key, asked.read_in_full, found)
    fresh = []
    if queries := [query for query in asked.more_queries if query not in found.queries]:
        wanted = Wanted(queries=queries, gist=first.gist, limit=_SHOWN_LATER, seen=first.works)
        found.rounds.append(_search(run, f"{key}/search-again", wanted))
        fresh = found.rounds[-1].works
    if texts or fresh:
        kept = [work for work in first.works if work.id in texts or work in (close.paper for close in found.closest)]
        _judge(run, f"{key}/judge-again", Judgement, Comparison(first.idea, first.gist, kept + fresh, texts), found)


def _search(run: Run, key: str, wanted: Wanted) -> Search:
    search = run.step(key, search_everywhere, wanted)
    run.tell(f"{key}/found", f"Hits: {search.coverage}. {count(len(search.works), 'work')} to compare.")
    return search


def _judge(run: Run, key: str, schema: type[Judgement], comparison: Comparison, found: PriorArt) -> Judgement:
    passed = run.ask(key, AGENT, schema, comparison.context, comparison.check)
    found.closest = [comparison.closest(prior) for prior in passed.answer.works]
    found.summary, found.is_judged = passed.answer.summary, True
    found.dropped += sum(problem.path[0] == "works" for problem in passed.dropped)
    return passed.answer


def _full_texts(run: Run, key: str, names: list[str], found: PriorArt) -> dict[str, Document]:
    texts = {}
    works = [found.works[name] for name in dict.fromkeys(name.strip("[]") for name in names) if name in found.works]
    for number, work in enumerate(works, 1):
        try:
            texts[work.id] = run.private_step(f"{key}/full-text-{number}", full_text, work)
        except StepFailed:
            found.unread.append(work.id)
    return texts
