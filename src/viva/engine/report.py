"""Where a run stands, read from its log."""

from typing import Any

from pydantic import BaseModel

from viva.engine.backends.base import answer_file, task_file
from viva.engine.events import Answered, Approved, Asked, Audited, Outcome, Plan, Planned, Remedy, State, Stopped
from viva.engine.log import RunLog


class Task(BaseModel):
    agent: str
    job: str
    task_file: str
    answer_file: str
    attempt: int
    refused: list[str]  # what was wrong with the attempt before


class RunReport(BaseModel):
    run: str
    workflow: str
    title: str
    state: State
    message: str
    notice: str
    plan: Plan | None
    tasks: list[Task]
    outputs: list[str]
    failures: list[str]
    summary: list[str]
    details: dict[str, Any]
    tokens: int


def report(log: RunLog) -> RunReport:
    last = log.events[-1]
    stopped = last if isinstance(last, Stopped) else Stopped(state=State.PAUSED, outcome=Outcome())
    plans = [event.plan for event in log.events if isinstance(event, Planned | Approved)]
    unanswered = [event for event in log.events if isinstance(event, Asked) and not log.find(Answered, event.key)]
    return RunReport(
        run=log.id,
        workflow=log.started.workflow,
        title=log.started.title,
        state=stopped.state,
        message=stopped.message,
        notice=log.started.notice,
        plan=plans[-1] if plans else None,
        tasks=[_task(log, asked) for asked in unanswered] if stopped.state is State.WAITING else [],
        tokens=sum(e.usage.total for e in log.events if isinstance(e, Answered) and not log.started.inherits(e.key)),
        **stopped.outcome.model_dump(),
    )


def _task(log: RunLog, asked: Asked) -> Task:
    before = f"{asked.key.rpartition('/')[0]}/attempt-{asked.attempt - 1}"
    audited = log.find(Audited, before)
    problems = [problem for problem in audited.problems if problem.remedy is Remedy.ASK] if audited else []
    return Task(
        agent=asked.agent,
        job=asked.job,
        task_file=str(task_file(log.folder, asked.key)),
        answer_file=str(answer_file(log.folder, asked.key)),
        attempt=asked.attempt,
        refused=[f"{answer_file(log.folder, before)}: {problem}" for problem in problems],
    )
