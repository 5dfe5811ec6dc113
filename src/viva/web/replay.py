"""A run's log, put in the order of a dialogue. It knows no workflow, so that any run plays."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from viva.engine.events import Asked, Decided, Event, Planned, Settled, Stepped, step_of
from viva.engine.log import RunLog
from viva.web.exhibits import Exhibits, found_by, opened_by
from viva.web.records import PaperInPlay, Replay, Run, Scene, Turn, Work
from viva.web.turns import closing_turn, turns_of


def replay(log: RunLog) -> Replay:
    exhibits = Exhibits(log.events)
    scenes = [_scene(log, exhibits, thread, events) for thread, events in _by_thread(log.events)]
    closing = Scene(thread=None, subject=None, turns=[closing_turn(log)])
    return Replay(run=Run.of(log), agents=_agents(log), scenes=[*(scene for scene in scenes if scene.turns), closing])


def _agents(log: RunLog) -> list[str]:
    """An agent of the plan has its place even if the run never came to it."""
    planned = [step.agent for event in log.events if isinstance(event, Planned) for step in event.plan.steps]
    asked = [event.agent for event in log.events if isinstance(event, Asked | Settled)]
    return list(dict.fromkeys([*(agent for agent in planned if agent in log.started.specs), *asked]))


def _scene(log: RunLog, exhibits: Exhibits, thread: str | None, events: list[Event]) -> Scene:
    subjects = (event.subject for event in events if thread and isinstance(event, Decided) and event.subject)
    return Scene(thread=thread, subject=next(subjects, None), turns=list(_turns(log, exhibits, events)))


def _turns(log: RunLog, exhibits: Exhibits, events: list[Event]) -> Iterator[Turn]:
    """A step of code says nothing, so its papers come on with the next turn."""
    papers: list[PaperInPlay] = []
    found: list[Work] = []
    for event in events:
        if isinstance(event, Stepped):
            papers += opened_by(event)
            found += found_by(event)
        elif isinstance(event, Settled):
            papers += exhibits.named_in(event)
        for turn in turns_of(event, log):
            turn.papers, turn.found, papers, found = papers, found, [], []
            yield turn


def _by_thread(events: list[Event]) -> list[tuple[str | None, list[Event]]]:
    """Gather each thread at the place where it begins. Events outside any thread keep their order."""
    paths = [step_of(event.key).split("/") for event in events]
    threads = {path[0] for path in paths if len(path) > 1}
    begins: dict[str, int] = {}
    gathered: dict[tuple[int, int, str | None], list[Event]] = defaultdict(list)
    for position, (event, (name, *_)) in enumerate(zip(events, paths, strict=True)):
        if name in threads:
            family, number = _numbered(name)
            gathered[begins.setdefault(family, position), number, name].append(event)
        else:
            gathered[position, 0, None].append(event)
    places = sorted(gathered)
    return [
        (thread, [event for place in group for event in gathered[place]])
        for thread, group in groupby(places, key=lambda place: place[2])
    ]


def _numbered(thread: str) -> tuple[str, int]:
    """Which of `idea-1` and `idea-2` reaches the log first is chance, so they play by number."""
    match = re.fullmatch(r"(.+)-(\d{1,6})", thread)
    return (match[1], int(match[2])) if match else (thread, 0)
