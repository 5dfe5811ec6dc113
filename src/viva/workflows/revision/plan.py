"""What a revision is asked for, and what that will take."""

from pydantic import BaseModel, Field

from viva.engine.events import Plan
from viva.engine.run import checked_options
from viva.workflows.ideation.plan import enough_digests, ideation_bounds, ideation_steps
from viva.workspace.ideas import find_idea
from viva.workspace.root import Workspace


class ReviseOptions(BaseModel):
    path: str
    feedback: str = Field("", max_length=8_000)


def choose_options(workspace: Workspace, idea: str, feedback: str) -> ReviseOptions:
    path = workspace.relative(find_idea(workspace, idea).path)
    enough_digests(workspace)
    return checked_options(ReviseOptions, path=path, feedback=feedback.strip())


def plan(workspace: Workspace, options: ReviseOptions) -> Plan:
    steps = ideation_steps(1)
    steps[0].what = "works your feedback into the proposal"
    bounds = ["The sections that you edited stay word for word.", *ideation_bounds(workspace.settings)]
    return Plan(title=f"Revise {options.path}", values={}, steps=steps, bounds=bounds)
