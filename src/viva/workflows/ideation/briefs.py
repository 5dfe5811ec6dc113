"""Dealing each draft its own gaps, its seed if any, and the digests that it may build on."""

from collections import Counter
from dataclasses import dataclass

from pydantic import BaseModel

from viva.evidence.verdicts import MIN_PAPERS
from viva.library.ranking import relevance
from viva.workflows.ideation.plan import enough_digests, gist
from viva.workspace.claims import Claim, DigestedPaper, Kind, digested_papers
from viva.workspace.ideas import StoredIdea, stored_ideas
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace
from viva.workspace.seeds import Seed, read_seeds

_GAPS_OFFERED = 4  # a choice, since many a stated limitation is too dull to build on
_PAPERS_SHOWN = 7
_DIGEST_CHARS = 28_000
_EARLIER_SHOWN = 12
_SEEDS_SHOWN = 3


class Brief(BaseModel):
    key: str
    scope: str
    seed: Seed | None  # the user's idea that this draft develops
    interests: list[Seed]
    gaps: list[str]
    papers: list[DigestedPaper]
    earlier: list[str]


@dataclass(frozen=True)
class _Gap:
    paper: DigestedPaper
    claim: Claim

    @property
    def ref(self) -> str:
        return self.paper.ref(self.claim)

    @property
    def text(self) -> str:
        return f"{self.claim.text} {self.paper.paper.title}"


def choose_briefs(workspace: Workspace, scope: str, count: int) -> list[Brief]:
    papers, earlier, seeds = enough_digests(workspace), list(stored_ideas(workspace)), read_seeds(workspace)
    seeds = _by_relevance(scope, seeds)
    developed = {stored.idea.seed for stored in earlier}
    # A seed that names papers is an anchor, which steers. One that doesn't is an idea, which gets a draft.
    ideas = [seed for seed in seeds if not seed.papers and seed.name not in developed][: (count + 1) // 2]
    interests = [seed for seed in seeds if seed not in ideas and seed.name not in developed][:_SEEDS_SHOWN]
    dealer = _Dealer(papers, {stored.idea.gap for stored in earlier})
    briefs = []
    for number in range(count):
        seed = ideas[number] if number < len(ideas) else None
        steer = seed.text if seed else scope or " ".join(f"{other.title} {other.text}" for other in interests)
        if not (hand := dealer.deal(steer, count - number, is_seeded=bool(seed))):
            break
        about = " ".join([steer, *(gap.claim.text for gap in hand)])
        briefs.append(
            Brief(
                key=f"idea-{number + 1}",
                scope=scope,
                seed=seed,
                interests=[] if seed else interests,
                gaps=[gap.ref for gap in hand],
                papers=_papers_for(about, hand, papers, interests),
                earlier=_earlier_titles(about, earlier),
            )
        )
    return briefs


class _Dealer:
    """No gap is dealt twice, and papers and gaps that earlier drafts had go to the back."""

    def __init__(self, papers: list[DigestedPaper], used: set[str | None]) -> None:
        self.gaps = [_Gap(paper, claim) for paper in papers for claim in paper.claims if claim.is_gap]
        self.used = used
        self.recency = _recency([paper.paper for paper in papers])
        self.dealt: Counter[str] = Counter()

    def deal(self, steer: str, hands_left: int, is_seeded: bool) -> list[_Gap]:
        if not self.gaps:
            return []
        size = max(1, min(_GAPS_OFFERED, len(self.gaps) // hands_left))
        hand: list[_Gap] = []
        fit = dict(zip((gap.ref for gap in self.gaps), _fit(steer, [gap.text for gap in self.gaps]), strict=True))
        while len(hand) < size:
            gap = max(self.gaps, key=lambda gap: (3 if is_seeded else 1) * fit[gap.ref] + self._merit(gap, len(hand)))
            if not hand and not is_seeded:  # the rest of the hand stays near its first gap
                near = _fit(gap.claim.text, [other.text for other in self.gaps])
                fit = {other.ref: fit[other.ref] + 2 * score for other, score in zip(self.gaps, near, strict=True)}
            hand.append(gap)
            self.gaps.remove(gap)
            self.dealt[gap.paper.paper.id] += 1
        return hand

    def _merit(self, gap: _Gap, place: int) -> float:
        """Kinds alternate: what authors concede is sound but often dull, and what a reader infers the reverse."""
        paper = gap.paper.paper.id
        is_due = gap.claim.kind is (Kind.STATED if place % 2 else Kind.INFERRED)
        return 0.5 * is_due + 0.2 * self.recency[paper] - 0.3 * self.dealt[paper] - (gap.ref in self.used)


def _papers_for(about: str, hand: list[_Gap], papers: list[DigestedPaper], seeds: list[Seed]) -> list[DigestedPaper]:
    required = {gap.paper.paper.id for gap in hand}
    anchors = {name for seed in seeds for name in seed.papers}
    recency = _recency([paper.paper for paper in papers])

    def merit(scored: tuple[DigestedPaper, float]) -> float:
        paper, fit = scored[0].paper, scored[1]
        is_anchor = bool(anchors & {paper.id, paper.arxiv_id, paper.doi, *paper.aliases})
        return 10 * (paper.id in required) + is_anchor + fit + 0.2 * recency[paper.id]

    ranked = sorted(zip(papers, _fit(about, [gist(paper) for paper in papers]), strict=True), key=merit, reverse=True)
    shown = [paper for paper, _ in ranked[:_PAPERS_SHOWN]]
    while len(shown) > max(MIN_PAPERS, len(required)) and sum(len(gist(paper)) for paper in shown) > _DIGEST_CHARS:
        shown.pop()
    return shown


def _earlier_titles(about: str, earlier: list[StoredIdea]) -> list[str]:
    fits = _fit(about, [f"{stored.title} {stored.section('core idea')}" for stored in earlier])
    nearest = sorted(zip(earlier, fits, strict=True), key=lambda pair: -pair[1])[:_EARLIER_SHOWN]
    return [f"{stored.title[:200]} ({stored.idea.status})" for stored, _ in nearest]


def _by_relevance(scope: str, seeds: list[Seed]) -> list[Seed]:
    """With a scope, only the seeds that touch it."""
    if not scope:
        return seeds
    scored = zip(seeds, _fit(scope, [f"{seed.title} {seed.text}" for seed in seeds]), strict=True)
    return [seed for seed, fit in sorted(scored, key=lambda pair: -pair[1]) if fit]


def _fit(query: str, texts: list[str]) -> list[float]:
    """Relevance from 0 to 1, so that it can be weighed against other things."""
    scores = relevance(query, texts)
    best = max(scores, default=0)
    return [score / best if best else 0 for score in scores]


def _recency(papers: list[Paper]) -> dict[str, float]:
    """1 for the library's newest year, down to 0 four years before it."""
    newest = max(paper.year or 0 for paper in papers)
    return {paper.id: max(0, 1 - (newest - (paper.year or 0)) / 4) for paper in papers}


def papers_for(workspace: Workspace, about: str, required: list[str]) -> list[DigestedPaper]:
    """The required papers that have a digest, and then the most relevant others that fit."""
    papers = list(digested_papers(workspace))
    shown = [paper for paper in papers if paper.paper.id in required]
    fits = zip(papers, _fit(about, [gist(paper) for paper in papers]), strict=True)
    for paper, _ in sorted(fits, key=lambda pair: -pair[1]):
        if paper not in shown and sum(len(gist(other)) for other in [*shown, paper]) <= 22_000:
            shown.append(paper)
    return shown
