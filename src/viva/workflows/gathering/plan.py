"""What research is asked for, and what that will take."""

from pydantic import BaseModel, ConfigDict, Field

from viva.engine.events import Plan, PlanStep
from viva.evidence.verdicts import MIN_PAPERS
from viva.workflows.digestion.plan import digest_steps
from viva.workflows.gathering.finding import CANDIDATES
from viva.workflows.ideation.plan import ideation_bounds, ideation_steps
from viva.workflows.wording import count
from viva.workspace.root import Workspace


class ResearchOptions(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    topic: str = Field(min_length=2, max_length=2_000)
    papers: int = Field(6, ge=MIN_PAPERS, le=30)
    count: int = Field(3, ge=1, le=20)


def plan(workspace: Workspace, options: ResearchOptions) -> Plan:
    searching = PlanStep(agent="librarian", what="turns the topic into arXiv searches", calls=1, tokens=1_500)
    return Plan(
        title=f"Research {options.topic}",
        values=options.model_dump(),
        steps=[searching, *digest_steps(options.papers), *ideation_steps(options.count)],
        bounds=[
            f"Up to {CANDIDATES} papers from arXiv join the library, and the searches are saved in queries/.",
            f"The {options.papers} most relevant are downloaded and digested, for {count(options.count, 'idea')}.",
            *ideation_bounds(workspace.settings),
        ],
    )
