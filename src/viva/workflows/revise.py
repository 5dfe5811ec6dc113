"""Revise: work the user's feedback or results into an idea, keep their edits, and examine it again."""

from viva.engine.events import Outcome
from viva.engine.log import RunLog
from viva.engine.run import Run
from viva.engine.runner import Launch, Workflow, start
from viva.workflows.ideate import IDEATE, examine
from viva.workflows.ideation import filing
from viva.workflows.ideation.summary import summarise
from viva.workflows.revision.plan import ReviseOptions, choose_options, plan
from viva.workflows.revision.reopening import keep_version, reopen, rework
from viva.workspace.root import Workspace


def revise(run: Run, options: ReviseOptions) -> Outcome:
    options = run.approval(options, plan, always=False)
    before = run.step("idea/read", reopen, options.path, options.feedback)
    case = rework(run, before, options.feedback)
    examine(run, case)  # if this fails, the file stays as it was
    run.step("idea/history", keep_version, before.version_path, before.text)
    filing.file_result(run, case)
    return summarise([case], [], 1)


REVISE = Workflow("revise", 1, ReviseOptions, IDEATE.agents, revise)


def start_revise(workspace: Workspace, idea: str, feedback: str, launch: Launch) -> RunLog:
    options = choose_options(workspace, idea, feedback)
    return start(workspace, REVISE, options, f"Revision of {options.path}", launch)
