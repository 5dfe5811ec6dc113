"""What the viewer's API answers with. Every string is plain text."""

from datetime import datetime
from enum import StrEnum
from typing import Self

from pydantic import BaseModel

from viva.engine.events import State
from viva.engine.log import RunLog
from viva.workspace.claims import Kind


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
    short: list[str] = []  # an agent's `text`, in the pieces that it is spoken in


class Work(BaseModel):
    id: str
    title: str


class CitedClaim(BaseModel):
    ref: str
    kind: Kind
    text: str
    quote: str | None
    page: int | None


class PaperInPlay(Work):
    role: str
    claims: list[CitedClaim] = []


class Mark(BaseModel):
    """One item of an examiner's checklist, or one score."""

    name: str
    result: str
    reason: str
    line: int  # of the turn, at which it is made


class TurnKind(StrEnum):
    START = "start"
    PLAN = "plan"
    SPEECH = "speech"
    AUDIT = "audit"
    REPAIR = "repair"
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
    audited: str | None = None  # the agent whose answer code speaks of
    papers: list[PaperInPlay] = []  # those that come into play
    found: list[Work] = []  # by the searches since the last turn
    marks: list[Mark] = []


class Scene(BaseModel):
    """One idea's or paper's turns. With no `thread`, turns that belong to the whole run."""

    thread: str | None
    subject: str | None
    turns: list[Turn]


class Replay(BaseModel):
    run: Run
    agents: list[str]
    scenes: list[Scene]
