"""What each event of a log says aloud."""

from collections.abc import Iterator

from viva.engine.events import (
    Approved,
    Audited,
    Decided,
    Event,
    Plan,
    Planned,
    Problem,
    Remedy,
    Settled,
    Started,
    Stopped,
)
from viva.engine.log import RunLog
from viva.web.records import Line, Turn, TurnKind

_REMEDIES = {Remedy.ASK: "Refused", Remedy.FIX: "Repaired", Remedy.DROP: "Dropped"}


def turns_of(event: Event, log: RunLog) -> Iterator[Turn]:
    match event:
        case Started():
            lines = [Line(text=event.title, details=[f"Answers come from the {event.backend} backend."])]
            yield Turn(kind=TurnKind.START, key=event.key, about="the run begins", lines=lines)
        case Planned():
            yield Turn(kind=TurnKind.PLAN, key=event.key, about="the plan", lines=_plan(event.plan))
        case Approved():
            changes = [f"{name} = {value}" for name, value in event.changes.items()]
            lines = [Line(text=f"The plan was approved ({event.how}).", details=changes)]
            yield Turn(kind=TurnKind.PLAN, key=event.key, about="approval", lines=lines)
        case Audited() if event.problems:
            about = f"checks the {event.agent}'s answer, attempt {event.attempt}"
            lines = [_problem(problem, problem.remedy) for problem in event.problems]
            yield Turn(kind=TurnKind.AUDIT, key=event.key, about=about, lines=lines)
        case Settled():
            yield from _settled(event, log)
        case Decided():
            lines = _outline(event.text.splitlines())
            yield Turn(kind=TurnKind.DECISION, key=event.key, about=_step(event), lines=lines, verdict=event.verdict)


def closing_turn(log: RunLog) -> Turn:
    """Only the last stop is told: a run also stops each time that it waits for answers."""
    last = log.events[-1]
    if isinstance(last, Stopped):
        summary = last.outcome.summary
        failures = [failure for failure in last.outcome.failures if not any(failure in line for line in summary)]
        lines = _outline([last.message, *summary]) + [Line(label="Failed", text=failure) for failure in failures]
    else:
        lines = [Line(text="The log ends here. The run was interrupted, or is still going.")]
    if log.state.is_open:
        lines.append(Line(text="This run is not finished. Reload the page once it has gone on."))
    about = "so far" if log.state.is_open else "the outcome"
    return Turn(kind=TurnKind.END, key=last.key, about=about, lines=lines, verdict=log.state)


def _settled(event: Settled, log: RunLog) -> Iterator[Turn]:
    losses = [_problem(problem, Remedy.DROP) for problem in _untold_drops(event, log)]
    if event.error:
        losses.append(Line(label="Failed", text=event.error))
    if losses:
        yield Turn(kind=TurnKind.AUDIT, key=event.key, about=f"checks the {event.agent}'s answer", lines=losses)
    if not event.error:
        lines = [Line(text=text) for text in event.speech if text.strip()]
        yield Turn(kind=TurnKind.SPEECH, key=event.key, agent=event.agent, about=_step(event), lines=lines)


def _untold_drops(event: Settled, log: RunLog) -> list[Problem]:
    """What was dropped once the attempts ran out. An audit has already told of what it dropped at once."""
    told: list[Problem] = []
    attempt = 1
    while audit := log.find(Audited, f"{event.key}/attempt-{attempt}"):
        told += [problem for problem in audit.problems if problem.remedy is Remedy.DROP]
        attempt += 1
    return [problem for problem in event.dropped if problem not in told]


def _problem(problem: Problem, remedy: Remedy) -> Line:
    place = " › ".join(str(part + 1) if isinstance(part, int) else part.replace("_", " ") for part in problem.path)
    return Line(label=_REMEDIES[remedy], text=problem.message, details=[f"In {place}"] if place else [])


def _plan(plan: Plan) -> list[Line]:
    steps = [f"{step.agent}: {step.what}" for step in plan.steps]
    return [
        Line(text=plan.title, details=steps),
        Line(text=f"About {plan.estimated_tokens:,} tokens, by estimate.", details=plan.bounds),
    ]


def _step(event: Settled | Decided) -> str:
    """`idea-2/prior-art/judge` reads as `prior art · judge`."""
    parts = event.key.split("/")
    return " · ".join(parts[1:] or parts).replace("-", " ")


def _outline(texts: list[str]) -> list[Line]:
    """An indented line belongs to the one above it."""
    lines: list[Line] = []
    for text in filter(str.strip, texts):
        if lines and text[0].isspace():
            lines[-1].details.append(text.strip())
        else:
            lines.append(Line(text=text.strip()))
    return lines
