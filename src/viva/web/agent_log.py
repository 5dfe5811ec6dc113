"""What each agent was asked and answered in a run, what code did about it, and what it cost."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from viva.engine.audit import Answer, Json, Unreadable, audit, parse
from viva.engine.contexts import load_context
from viva.engine.cost import dollars
from viva.engine.events import Answered, Asked, Audited, Decided, Problem, Remedy, Settled, Stepped, Usage, step_of
from viva.engine.log import LOG, RunLog, run_folder
from viva.engine.repair import Repair
from viva.web.answers import as_json
from viva.web.diffs import Change, changes
from viva.workspace.errors import BadInput, VivaError, describe
from viva.workspace.root import Workspace
from viva.workspace.settings import Price, Settings

_RESULT_CHARS = 4_000


class Attempt(BaseModel):
    key: str
    has_prompt: bool
    answer: str | None = None  # None while it is awaited
    problems: list[Problem] | None = None  # None if it was not audited
    repairs: list[Change] = []  # by the agent since the attempt before, and by code
    seconds: float | None = None
    model: str | None = None
    usage: Usage | None = None
    dollars: float | None = None


class Step(BaseModel):
    key: str
    agent: str | None  # None for code
    text: str = ""  # an agent's job, or what code found
    verdict: str | None = None
    result: str = ""
    error: str | None = None
    is_inherited: bool = False  # from the run that this one branched from, which paid for it
    attempts: list[Attempt] = []
    dropped: list[Problem] = []
    rewritten: list[Change] = []  # against the draft


class AgentLog(BaseModel):
    steps: list[Step]


class Prompt(BaseModel):
    spec: str
    context: str | None  # None once `contexts/` has lost it


def routes(workspace: Workspace) -> list[Route]:
    def steps(request: Request) -> Response:
        return as_json(agent_log(RunLog(run_folder(workspace, request.path_params["id"])), with_prompts=True))

    def prompt(request: Request) -> Response:
        log, key = RunLog(run_folder(workspace, request.path_params["id"])), request.query_params.get("key", "")
        if not (asked := log.find(Asked, key)):
            raise BadInput(f"Run {log.id} has no attempt `{key}`.", "Its log lists them.")
        spec = log.started.specs.get(asked.agent, "")
        return as_json(Prompt(spec=spec, context=load_context(log.folder, asked.context)))

    return [Route("/api/runs/{id}/log", steps), Route("/api/runs/{id}/prompt", prompt)]


def agent_log(log: RunLog, with_prompts: bool) -> AgentLog:
    """Without prompts it may be passed on: none is offered, and neither is what code read."""
    steps: dict[tuple[str, str], Step] = {}
    attempts: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for event in log.events:
        match event:
            case Stepped():
                result = _result(event) if with_prompts else ""
                steps[event.type, event.key] = Step(key=event.key, agent=None, result=result, error=event.error)
            case Decided():
                steps[event.type, event.key] = Step(key=event.key, agent=None, text=event.text, verdict=event.verdict)
            case Asked() | Answered() | Audited() | Settled():
                key = step_of(event.key)
                step = steps.setdefault(("agent", key), Step(key=key, agent=event.agent))
                if isinstance(event, Settled):
                    step.error, step.dropped, step.rewritten = event.error, event.dropped, _rewritten(log, event)
                else:
                    attempts[key][event.key] = None
                    step.text = event.job if isinstance(event, Asked) else step.text
    prices = _prices(log)
    for key, keys in attempts.items():
        step, history = steps["agent", key], _History()
        step.is_inherited = log.started.inherits(key)
        step.attempts = [_attempt(log, attempt, history, prices, with_prompts) for attempt in keys]
    return AgentLog(steps=list(steps.values()))


@dataclass
class _History:
    """The log has each reply and its problems, but not the answer between attempts. This makes it again."""

    data: Json | None = None
    open: list[Problem] = field(default_factory=list)

    def take(self, answered: Answered, problems: list[Problem]) -> list[Change]:
        if answered.fault:
            return []
        try:
            reply = parse(answered.text)
            data, withdrawn = self._merged(reply)
            by_code = iter([[p for p in problems[len(withdrawn) :] if p.remedy is not Remedy.ASK]])
            data = audit(data, Answer, lambda _: next(by_code, [])).data
        except (Unreadable, LookupError, TypeError):  # the last two: a problem's path is not in this answer
            return []
        before, self.data = reply if self.data is None else self.data, data
        self.open = [problem for problem in problems if problem.remedy is Remedy.ASK]
        return changes(before, data)

    def _merged(self, reply: Json) -> tuple[Json, list[Problem]]:
        if self.data is None or not all(problem.path for problem in self.open):
            return (self.data or {}) | reply, []
        return Repair(Answer, self.data, self.open).apply(reply)


def _attempt(log: RunLog, key: str, history: _History, prices: dict[str, Price], with_prompts: bool) -> Attempt:
    asked, answered, audited = log.find(Asked, key), log.find(Answered, key), log.find(Audited, key)
    attempt = Attempt(key=key, has_prompt=with_prompts and bool(asked), problems=audited.problems if audited else None)
    if answered:
        attempt.answer, attempt.model, attempt.usage = answered.text, answered.model, answered.usage
        attempt.dollars = dollars(answered, prices)
        attempt.seconds = answered.at.timestamp() - asked.at.timestamp() if asked else None
        attempt.repairs = history.take(answered, audited.problems) if audited else []
    return attempt


def _rewritten(log: RunLog, settled: Settled) -> list[Change]:
    thread, _, name = settled.key.rpartition("/")
    draft = log.find(Settled, f"{thread}/draft") if name == "rewrite" else None
    if not (draft and draft.answer and settled.answer):
        return []
    shared = [name for name in draft.answer if name in settled.answer]
    return changes({name: draft.answer[name] for name in shared}, {name: settled.answer[name] for name in shared})


def _result(event: Stepped) -> str:
    text = "" if event.result is None else json.dumps(event.result, indent=1, ensure_ascii=False)
    return text if len(text) <= _RESULT_CHARS else f"{text[:_RESULT_CHARS]}\n… The rest is in {LOG}."


def _prices(log: RunLog) -> dict[str, Price]:
    """Those of the day on which the run started."""
    try:
        return Settings.model_validate({"prices": log.started.settings.get("prices")}).prices
    except ValidationError as error:
        raise VivaError(f"{log.path}, line 1 is damaged: {describe(error)}.", "Restore the file.") from error
