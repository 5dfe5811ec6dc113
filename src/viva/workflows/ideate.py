"""Ideate: draft ideas from the gaps in digested papers, and examine each one."""

from functools import partial

from viva.engine.events import Outcome
from viva.engine.log import RunLog
from viva.engine.run import Run
from viva.engine.runner import Launch, Workflow, start
from viva.engine.stops import StepFailed
from viva.evidence.verdicts import Decision, Novelty
from viva.workflows.ideation import filing, turns
from viva.workflows.ideation.briefs import Brief, choose_briefs
from viva.workflows.ideation.case import Case
from viva.workflows.ideation.plan import IdeateOptions, choose_options, plan
from viva.workflows.ideation.rules import mechanism_changed
from viva.workflows.ideation.summary import summarise
from viva.workspace.root import Workspace


def ideate(run: Run, options: IdeateOptions) -> Outcome:
    options = run.approval(options, plan, always=True)
    return develop_ideas(run, options.scope, options.count)


def develop_ideas(run: Run, scope: str, count: int) -> Outcome:
    briefs = run.step("briefs", choose_briefs, scope, count)
    drafts = run.each(partial(draft, run), briefs)
    cases = filing.file_drafts(run, [case for case in drafts if isinstance(case, Case)])
    run.each(partial(conclude, run), cases)
    return summarise(cases, [failure for failure in drafts if isinstance(failure, str)], count)


def draft(run: Run, brief: Brief) -> Case | str:
    try:
        return turns.draft(run, brief)
    except StepFailed as failure:
        run.tell(f"{brief.key}/outcome", str(failure), "failed")
        return f"{brief.key} was not drafted. {failure}"


def conclude(run: Run, case: Case) -> None:
    try:
        if not case.duplicate_of:
            examine(run, case)
    except StepFailed as failure:
        case.failure = str(failure)
    filing.file_result(run, case)


def examine(run: Run, case: Case) -> None:
    turns.search_prior_art(run, case, "prior-art")
    decision = turns.review(run, case)
    if decision is Decision.IMPROVE:
        rewrite = turns.rewrite(run, case)
        if mechanism_changed(case.draft, rewrite):
            turns.search_prior_art(run, case, "prior-art-again")
    if decision is not Decision.REJECT and case.novelty is not Novelty.COLLISION:
        turns.validate(run, case)
    turns.verify_named_works(run, case)


IDEATE = Workflow(
    "ideate", 1, IdeateOptions, ("lead-researcher", "novelty-checker", "reviewer", "idea-validator"), ideate
)


def start_ideate(workspace: Workspace, scope: str, count: int, launch: Launch) -> RunLog:
    options = choose_options(workspace, scope, count)
    return start(workspace, IDEATE, options, f"Ideas on {scope}" if scope else "Ideas from the library", launch)
