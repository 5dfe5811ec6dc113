"""What the viewer's API answers with. Every string is plain text."""

from datetime import datetime
from enum import StrEnum
from typing import Self

from pydantic import BaseModel

from viva.engine.events import State
from viva.engine.log import RunLog


class Run(BaseModel):
    id: str
    title: str
    workflow: str
    state: State
    started_at: datetime
    notice: str

    @classmethod
    def of(cls, log: RunLog) -> Self:
        started = log.started
        return cls(
            id=log.id,
            title=started.title,
            workflow=started.workflow,
            state=log.state,
            started_at=started.at,
            notice=started.notice,
        )


class DamagedRun(BaseModel):
    id: str
    error: str


class RunList(BaseModel):
    runs: list[Run]  # newest first
    damaged: list[DamagedRun]


class Line(BaseModel):
    text: str
    label: str = ""  # what code did about it, such as `Repaired`
    details: list[str] = []


class TurnKind(StrEnum):
    START = "start"
    PLAN = "plan"
    SPEECH = "speech"
    AUDIT = "audit"
    DECISION = "decision"
    END = "end"


class Turn(BaseModel):
    """What one speaker says before the next one does."""

    kind: TurnKind
    key: str  # of the event in the log
    agent: str | None = None  # None when code speaks
    about: str = ""
    lines: list[Line]
    verdict: str | None = None


class Scene(BaseModel):
    """One idea's or paper's turns. With no `thread`, turns that belong to the whole run."""

    thread: str | None
    subject: str | None
    turns: list[Turn]


class Replay(BaseModel):
    run: Run
    agents: list[str]
    scenes: list[Scene]
