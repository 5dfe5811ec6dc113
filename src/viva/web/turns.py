"""What each event of a log says aloud."""

from collections.abc import Iterator
from typing import Any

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
    step_of,
)
from viva.engine.log import RunLog
from viva.web.exhibits import marks_of
from viva.web.records import Line, Turn, TurnKind
from viva.web.speech import short_lines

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
        case Audited():
            yield from _audited(event, log)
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
        lines.append(Line(text="This run is not finished."))
    about = "so far" if log.state.is_open else "the outcome"
    return Turn(kind=TurnKind.END, key=last.key, about=about, lines=lines, verdict=log.state)


def _audited(event: Audited, log: RunLog) -> Iterator[Turn]:
    about = f"checks the {event.agent}'s answer, attempt {event.attempt}"
    faults = [_problem(problem, problem.remedy) for problem in event.problems]
    for kind, lines in ((TurnKind.REPAIR, _repairs(event, log)), (TurnKind.AUDIT, faults)):
        if lines:
            yield Turn(kind=kind, key=event.key, about=about, lines=lines, audited=event.agent)


def _repairs(event: Audited, log: RunLog) -> list[Line]:
    """Only an attempt that passes proves a repair: one that fails early never reaches the later checks."""
    step = step_of(event.key)
    before = log.find(Audited, f"{step}/attempt-{event.attempt - 1}")
    if before is None or _refused(event):
        return []
    settled = log.find(Settled, step)
    # A drop moves the items after it, and a path would then lead to another one's words.
    answer = settled.answer if settled and not settled.dropped else None
    return [
        Line(label="Repaired", text=f"{_place(path) or 'The answer'} now passes.", details=_words_at(path, answer))
        for path in dict.fromkeys(problem.path for problem in _refused(before))
    ]


def _refused(audit: Audited) -> list[Problem]:
    return [problem for problem in audit.problems if problem.remedy is Remedy.ASK]


def _words_at(path: tuple[str | int, ...], value: Any) -> list[str]:
    try:
        for part in path:
            value = value[part]
    except (LookupError, TypeError):
        return []
    return [f"It reads: {value}"] if isinstance(value, str) else []


def _settled(event: Settled, log: RunLog) -> Iterator[Turn]:
    losses = [_problem(problem, Remedy.DROP) for problem in _untold_drops(event, log)]
    if event.error:
        losses.append(Line(label="Failed", text=event.error))
    if losses:
        about = f"checks the {event.agent}'s answer"
        yield Turn(kind=TurnKind.AUDIT, key=event.key, about=about, lines=losses, audited=event.agent)
    if not event.error:
        lines = [Line(text=text, short=short_lines(text)) for text in event.speech if text.strip()]
        marks = marks_of(event, [line.text for line in lines])
        yield Turn(kind=TurnKind.SPEECH, key=event.key, agent=event.agent, about=_step(event), lines=lines, marks=marks)


def _untold_drops(event: Settled, log: RunLog) -> list[Problem]:
    """What was dropped once the attempts ran out. An audit has already told of what it dropped at once."""
    told: list[Problem] = []
    attempt = 1
    while audit := log.find(Audited, f"{event.key}/attempt-{attempt}"):
        told += [problem for problem in audit.problems if problem.remedy is Remedy.DROP]
        attempt += 1
    return [problem for problem in event.dropped if problem not in told]


def _problem(problem: Problem, remedy: Remedy) -> Line:
    place = _place(problem.path)
    return Line(label=_REMEDIES[remedy], text=problem.message, details=[f"In {place}"] if place else [])


def _place(path: tuple[str | int, ...]) -> str:
    return " › ".join(str(part + 1) if isinstance(part, int) else part.replace("_", " ") for part in path).capitalize()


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
