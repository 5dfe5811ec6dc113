"""Novelty: look for prior art alone, for an idea's file, a seed, or a pitch that the user typed."""

from viva.engine.events import Outcome, Plan, PlanStep
from viva.engine.log import RunLog
from viva.engine.run import Run
from viva.engine.runner import Launch, Workflow, start
from viva.evidence.verdicts import Novelty
from viva.workflows.prior_art.flow import AGENT, find_prior_art
from viva.workflows.prior_art.render import novelty_line
from viva.workflows.prior_art.settling import settle
from viva.workflows.prior_art.subjects import Subject, read_subject
from viva.workspace.root import Workspace


def novelty(run: Run, subject: Subject) -> Outcome:
    subject = run.approval(subject, plan, always=False)
    found = find_prior_art(run, "idea/prior-art", subject.text)
    outputs, remark = settle(run, subject, found)
    run.tell("idea/outcome", remark, None, subject.title)
    closest = [f"{close.paper.title} ({close.paper.id}): “{close.quote}”" for close in found.closest]
    return Outcome(
        outputs=outputs,
        failures=[novelty_line(found)] if found.verdict is Novelty.UNCHECKED else [],
        summary=[subject.title, *(f"  {x}" for x in (novelty_line(found), found.summary, *closest, remark) if x)],
        details={
            "subject": subject.path or subject.title,
            "prior_art": found.verdict,
            "collisions": [paper.id for paper in found.collisions],
            "closest": [close.paper.id for close in found.closest],
            "shown": list(found.works),
        },
    )


def plan(workspace: Workspace, subject: Subject) -> Plan:
    step = PlanStep(agent=AGENT, what="writes queries, and judges what code finds", calls=3, tokens=16_000)
    bounds = [f"Searched in: {', '.join(workspace.settings.prior_art_sources)}. One follow-up round at most."]
    return Plan(title=f"Look for prior art: {subject.title}", values={}, steps=[step], bounds=bounds)


NOVELTY = Workflow("novelty", 1, Subject, (AGENT,), novelty)


def start_novelty(workspace: Workspace, given: str, launch: Launch) -> RunLog:
    subject = read_subject(workspace, given)
    return start(workspace, NOVELTY, subject, f"Prior art: {subject.title}", launch)
