"""Choosing the digests that an agent is shown: by relevance, within a size that doesn't grow with the library."""

from collections.abc import Collection

from viva.evidence.verdicts import MIN_PAPERS
from viva.library.ranking import relevance
from viva.workflows.ideation.plan import gist
from viva.workspace.claims import Claim, DigestedPaper, Topic

CONTEXT_CHARS = 22_000
_LABEL_CHARS = 24  # a claim's id, kind and topic
_ABSTRACT_CHARS = 2_200  # the most that is shown of an unchecked digest's abstract, with its warning
_FEWEST_CLAIMS = 3  # fewer say too little of a paper to cite it


def ranked_papers(about: str, papers: list[DigestedPaper], anchors: Collection[str] = ()) -> list[DigestedPaper]:
    recent = recency(papers)

    def merit(scored: tuple[DigestedPaper, float]) -> float:
        paper = scored[0].paper
        is_anchor = any(name in anchors for name in (paper.id, paper.arxiv_id, paper.doi, *paper.aliases))
        return is_anchor + scored[1] + 0.2 * recent[paper.id]

    scored = zip(papers, fit(about, [gist(paper) for paper in papers]), strict=True)
    return [paper for paper, _ in sorted(scored, key=merit, reverse=True)]


def fill(ranked: list[DigestedPaper], kept: set[str], room: int) -> list[DigestedPaper]:
    """Digests in order until the room is full, the last cut short. The claims whose refs are `kept` always stay."""
    ranked = sorted(ranked, key=lambda paper: kept.isdisjoint(map(paper.ref, paper.claims)))
    needed = max(MIN_PAPERS, sum(not kept.isdisjoint(map(paper.ref, paper.claims)) for paper in ranked))
    shown: list[DigestedPaper] = []
    for place, paper in enumerate(ranked):
        owed = [_size(other) for other in ranked[place + 1 : needed]]
        cut = _cut(paper, kept, max(room - sum(owed), room // (len(owed) + 1)))
        if place >= needed and (_size(cut) > room or len(cut.claims) < min(_FEWEST_CLAIMS, len(paper.claims))):
            break
        shown.append(cut)
        room -= _size(cut)
    return shown


def fit(query: str, texts: list[str]) -> list[float]:
    """Relevance from 0 to 1, so that it can be weighed against other things."""
    scores = relevance(query, texts)
    best = max(scores, default=0)
    return [score / best if best else 0 for score in scores]


def recency(papers: list[DigestedPaper]) -> dict[str, float]:
    """By id: 1 for the library's newest year, down to 0 four years before it."""
    years = {paper.paper.id: paper.paper.year or 0 for paper in papers}
    newest = max(years.values(), default=0)
    return {name: max(0, 1 - (newest - year) / 4) for name, year in years.items()}


def _cut(paper: DigestedPaper, kept: set[str], room: int) -> DigestedPaper:
    claims = list(paper.claims)
    excess = _size(paper) - room
    for claim in reversed(paper.claims):
        if excess > 0 and len(claims) > 1 and paper.ref(claim) not in kept:
            claims.remove(claim)
            excess -= _claim_size(claim)
    return DigestedPaper(paper=paper.paper, claims=claims)


def _size(digested: DigestedPaper) -> int:
    """About what it takes up in a task."""
    paper = digested.paper
    is_checked = any(claim.quote for claim in digested.claims)
    abstract = 0 if is_checked else min(len(paper.summary) + 200, _ABSTRACT_CHARS)
    return len(f"[{paper.id}] {paper.title} ({paper.byline})\n\n") + abstract + sum(map(_claim_size, digested.claims))


def _claim_size(claim: Claim) -> int:
    return 0 if claim.topic is Topic.CONNECTION else len(claim.text) + _LABEL_CHARS
