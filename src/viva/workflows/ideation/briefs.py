"""Dealing each draft its own gaps, its seed if any, and the digests that it may build on."""

from pydantic import BaseModel

from viva.workflows.ideation.choosing import CONTEXT_CHARS, fill, fit, ranked_papers
from viva.workflows.ideation.clusters import Steer, deal
from viva.workflows.ideation.earlier import earlier_lines
from viva.workflows.ideation.plan import enough_digests
from viva.workspace.claims import DigestedPaper, digested_papers
from viva.workspace.ideas import stored_ideas
from viva.workspace.root import Workspace
from viva.workspace.seeds import Seed, read_seeds

_SEEDS_SHOWN = 3
_HEADING_CHARS = 400  # the heading and fence around the earlier ideas, with some to spare


class Brief(BaseModel):
    key: str
    scope: str
    seed: Seed | None  # the user's idea that this draft develops
    interests: list[Seed]
    gaps: list[str]
    papers: list[DigestedPaper]
    earlier: list[str]


def choose_briefs(workspace: Workspace, scope: str, count: int) -> list[Brief]:
    papers, earlier, seeds = enough_digests(workspace), list(stored_ideas(workspace)), read_seeds(workspace)
    seeds = _by_relevance(scope, seeds)
    developed = {stored.idea.seed for stored in earlier}
    # A seed that names papers is an anchor, which steers. One that doesn't is an idea, which gets a draft.
    ideas = [seed for seed in seeds if not seed.papers and seed.name not in developed][: (count + 1) // 2]
    interests = [seed for seed in seeds if seed not in ideas and seed.name not in developed][:_SEEDS_SHOWN]
    anchors = {name for seed in interests for name in seed.papers}
    topic = scope or " ".join(f"{seed.title} {seed.text}" for seed in interests)
    steers = [Steer(seed.text, is_seed=True) for seed in ideas] + [Steer(topic, is_seed=False)] * (count - len(ideas))
    briefs = []
    for number, hand in enumerate(deal(workspace, papers, earlier, steers)):
        seed = ideas[number] if number < len(ideas) else None
        about = " ".join([steers[number].text, *(gap.claim.text for gap in hand)])
        gaps, lines = [gap.ref for gap in hand], earlier_lines(about, earlier)
        # Earlier ideas take their room from the digests, so that a task doesn't grow with them either.
        room = CONTEXT_CHARS - sum(len(f"- {line}\n") for line in lines) - (_HEADING_CHARS if lines else 0)
        briefs.append(
            Brief(
                key=f"idea-{number + 1}",
                scope=scope,
                seed=seed,
                interests=[] if seed else interests,
                gaps=gaps,
                papers=fill(ranked_papers(about, papers, anchors), set(gaps), room),
                earlier=lines,
            )
        )
    return briefs


def papers_for(workspace: Workspace, about: str, required: list[str]) -> list[DigestedPaper]:
    """The required papers that have a digest, whole, and then the most relevant others that fit."""
    papers = list(digested_papers(workspace))
    kept = {paper.ref(claim) for paper in papers if paper.paper.id in required for claim in paper.claims}
    return fill(ranked_papers(about, papers), kept, CONTEXT_CHARS)


def _by_relevance(scope: str, seeds: list[Seed]) -> list[Seed]:
    """With a scope, only the seeds that touch it."""
    if not scope:
        return seeds
    scored = zip(seeds, fit(scope, [f"{seed.title} {seed.text}" for seed in seeds]), strict=True)
    return [seed for seed, score in sorted(scored, key=lambda pair: -pair[1]) if score]
