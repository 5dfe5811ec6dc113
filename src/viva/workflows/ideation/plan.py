"""What ideation is asked for, and what that will take."""

from pydantic import BaseModel, Field

from viva.engine.events import Plan, PlanStep
from viva.engine.run import checked_options
from viva.evidence.verdicts import MIN_PAPERS, Bar
from viva.library.ranking import relevance
from viva.workflows.wording import count
from viva.workspace.claims import DigestedPaper, digested_papers
from viva.workspace.errors import VivaError
from viva.workspace.root import Workspace
from viva.workspace.settings import Settings

# Agent, job, calls and tokens for one idea that is rewritten and searched twice.
_STEPS = [
    ("lead-researcher", "drafts each idea from a different gap", 1, 11_000),
    ("novelty-checker", "writes queries and judges what code finds; again if the mechanism changes", 4, 22_000),
    ("reviewer", "scores each idea, and rewrites it if it is to be improved", 2, 19_000),
    ("idea-validator", "checks each survivor, C1 to C5, and patches it", 1, 8_000),
]


class IdeateOptions(BaseModel):
    scope: str = Field("", max_length=2_000)
    count: int = Field(3, ge=1, le=20)


def choose_options(workspace: Workspace, scope: str, count: int) -> IdeateOptions:
    enough_digests(workspace)
    return checked_options(IdeateOptions, scope=scope, count=count)


def enough_digests(workspace: Workspace) -> list[DigestedPaper]:
    papers = list(digested_papers(workspace))
    if len(papers) < MIN_PAPERS:
        raise VivaError(
            f"An idea must rest on {MIN_PAPERS} digested papers, and this workspace has {len(papers)}.",
            "Run `viva research TOPIC`, or get papers with `viva add` and then run `viva digest --new`.",
        )
    return papers


def plan(workspace: Workspace, options: IdeateOptions) -> Plan:
    papers = enough_digests(workspace)
    bounds = [f"At most {count(options.count, 'idea')}, from {count(len(papers), 'digested paper')}."]
    bounds += ideation_bounds(workspace.settings)
    if options.scope and not any(relevance(options.scope, [gist(paper) for paper in papers])):
        bounds.append("Warning: no digest shares a word with this scope. `viva research` finds papers on it first.")
    return Plan(
        title=f"Draft and examine {count(options.count, 'idea')}" + (f" on {options.scope}" if options.scope else ""),
        values=options.model_dump(),
        steps=ideation_steps(options.count),
        bounds=bounds,
    )


def ideation_steps(ideas: int) -> list[PlanStep]:
    return [PlanStep(agent=who, what=what, calls=n * ideas, tokens=tokens * ideas) for who, what, n, tokens in _STEPS]


def ideation_bounds(settings: Settings) -> list[str]:
    return [
        f"Prior art is searched in: {', '.join(settings.prior_art_sources)}.",
        "Only short queries and the titles of cited works go to a service.",
        *(["The novelty-checker may also search the web, where its backend can."] if settings.web_search else []),
        "One rewrite an idea at most. A refused answer is asked for again twice at most.",
        f"Accepted with {Bar.of(settings)}.",
    ]


def gist(paper: DigestedPaper) -> str:
    return " ".join([paper.paper.title, *(claim.text for claim in paper.claims)])
