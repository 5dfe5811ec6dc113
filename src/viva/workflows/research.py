"""Research: from a topic in plain words to examined ideas, on one approval."""

from functools import partial

from viva.engine.events import Outcome
from viva.engine.log import RunLog
from viva.engine.run import Run, checked_options
from viva.engine.runner import Launch, Workflow, start
from viva.engine.stops import StepFailed
from viva.workflows.digest import DIGEST, digest_paper
from viva.workflows.digestion.summary import summarise
from viva.workflows.gathering.finding import find_papers
from viva.workflows.gathering.plan import ResearchOptions, plan
from viva.workflows.ideate import IDEATE, develop_ideas
from viva.workspace.root import Workspace


def research(run: Run, options: ResearchOptions) -> Outcome:
    options = run.approval(options, plan, always=True)
    unread, finding = find_papers(run, options.topic, options.papers)
    digests = summarise(run.each(partial(digest_paper, run), unread), [])
    try:
        ideas = develop_ideas(run, options.topic, options.count)
    except StepFailed as failure:
        ideas = Outcome(failures=[str(failure)])
    return ideas + finding + digests


RESEARCH = Workflow("research", 1, ResearchOptions, ("librarian", *DIGEST.agents, *IDEATE.agents), research)


def start_research(workspace: Workspace, topic: str, papers: int, count: int, launch: Launch) -> RunLog:
    options = checked_options(ResearchOptions, topic=topic, papers=papers, count=count)
    return start(workspace, RESEARCH, options, f"Research on {options.topic}", launch)
