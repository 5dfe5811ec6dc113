"""The lines of `runs/<id>/events.jsonl`. They hold all that a replay needs, and no paper's full text."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, computed_field

LOG_FORMAT = 1
IMPORTED = "import"  # the `workflow` of a run that was read from a transcript


class State(StrEnum):
    NEEDS_APPROVAL = "needs_approval"
    WAITING = "waiting"
    PAUSED = "paused"
    DONE = "done"
    PARTIAL = "partial"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def is_open(self) -> bool:
        return self in (State.NEEDS_APPROVAL, State.WAITING, State.PAUSED)


class PlanStep(BaseModel):
    agent: str
    what: str
    calls: int
    tokens: int


class Plan(BaseModel):
    title: str
    values: dict[str, Any]  # what `approve --set` can change
    steps: list[PlanStep]
    bounds: list[str]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def estimated_tokens(self) -> int:
        return sum(step.tokens for step in self.steps)


class Phase(StrEnum):
    SCHEMA = "schema"
    GROUNDING = "grounding"
    CONSISTENCY = "consistency"


class Remedy(StrEnum):
    ASK = "ask"  # the agent is asked for this field again
    FIX = "fix"  # code knows the right value
    DROP = "drop"  # the item is taken out


class Problem(BaseModel):
    """One fault in an answer. An empty `path` stands for the whole answer."""

    path: tuple[str | int, ...]
    message: str
    phase: Phase = Phase.GROUNDING
    remedy: Remedy = Remedy.ASK
    fix: Any = None

    def __str__(self) -> str:
        place = ".".join(str(part) for part in self.path)
        return f"{place}: {self.message}" if place else self.message


class Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    estimated: bool = False

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens + self.cache_read_tokens + self.cache_write_tokens


class Outcome(BaseModel):
    """What a workflow hands back. `summary` is for people, and `details` for programs."""

    outputs: list[str] = []
    failures: list[str] = []
    summary: list[str] = []
    details: dict[str, Any] = {}

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(
            outputs=self.outputs + other.outputs,
            failures=self.failures + other.failures,
            summary=self.summary + other.summary,
            details=self.details | other.details,
        )


class Terms(BaseModel):
    """What a step is made under."""

    settings: dict[str, Any]
    web_search: bool


class Fork(BaseModel):
    """Where a branch left the run `run`."""

    run: str
    step: str
    changes: dict[str, str]
    note: str
    kept: list[str]  # the steps that were taken over
    last_kept: str | None  # the one that `step` follows
    before: Terms

    @property
    def story(self) -> str:
        changes = "".join(f" {name} is now {value}." for name, value in self.changes.items())
        return f"Branched from run {self.run} at {self.step}.{changes}" + (f" Note: {self.note}" if self.note else "")


def step_of(key: str) -> str:
    return re.sub(r"/attempt-\d+$", "", key)


class BaseEvent(BaseModel):
    v: int = LOG_FORMAT
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    key: str = ""  # a path such as `idea-2/review/attempt-1`; its first part names the paper or idea


class Started(BaseEvent):
    """The first line: all that the run takes from outside, so that later edits don't reach it."""

    type: Literal["started"] = "started"
    title: str
    workflow: str
    workflow_version: int
    options: dict[str, Any]
    backend: str
    recording: str | None = None
    preapproved: bool = False
    web_search: bool = False  # whether a step may ask for a web search
    notice: str = ""  # what a viewer must be told, such as that the answers are recorded
    settings: dict[str, Any]
    specs: dict[str, str]
    forks: list[Fork] = []  # of a branch, oldest first

    @property
    def is_imported(self) -> bool:
        return self.workflow == IMPORTED

    def inherits(self, key: str) -> bool:
        return bool(self.forks) and step_of(key) in self.forks[-1].kept

    def terms(self, key: str, *, after: bool = False) -> Terms:
        """Those of a step, or of the code just `after` it. An inherited step keeps the terms that it was made under."""
        terms = Terms(settings=self.settings, web_search=self.web_search)
        for fork in reversed(self.forks):
            if key not in fork.kept or (after and key == fork.last_kept):
                break
            terms = fork.before
        return terms


class Planned(BaseEvent):
    type: Literal["planned"] = "planned"
    plan: Plan


class Approved(BaseEvent):
    type: Literal["approved"] = "approved"
    how: str
    changes: dict[str, str] = {}
    plan: Plan


class Stepped(BaseEvent):
    """A step of code. Its result is here, or under `contexts/` by the hash `stored`, or it ended in `error`."""

    type: Literal["stepped"] = "stepped"
    input: str
    result: Any = None
    stored: str | None = None
    error: str | None = None


class Asked(BaseEvent):
    """One attempt of an agent step. The prompt is the agent's spec and the file `contexts/<context>`."""

    type: Literal["asked"] = "asked"
    agent: str
    job: str
    attempt: int
    input: str
    context: str


class Answered(BaseEvent):
    type: Literal["answered"] = "answered"
    agent: str
    text: str
    fault: str | None = None  # why the text can't be used, when the backend knows
    is_final: bool = False  # asking again would not help
    model: str | None = None
    usage: Usage


class Audited(BaseEvent):
    type: Literal["audited"] = "audited"
    agent: str
    attempt: int
    problems: list[Problem]


class Settled(BaseEvent):
    """The end of an agent step: the answer that passed, with its main lines as `speech`, or `error`."""

    type: Literal["settled"] = "settled"
    agent: str
    input: str
    answer: dict[str, Any] | None = None
    speech: list[str] = []
    dropped: list[Problem] = []
    error: str | None = None


class Decided(BaseEvent):
    """Something that code found or ruled, such as a search's hits or a verdict."""

    type: Literal["decided"] = "decided"
    text: str
    verdict: str | None = None
    subject: str | None = None  # the title of the paper or idea


class Stopped(BaseEvent):
    type: Literal["stopped"] = "stopped"
    state: State
    message: str = ""
    outcome: Outcome = Outcome()


Event = Annotated[
    Started | Planned | Approved | Stepped | Asked | Answered | Audited | Settled | Decided | Stopped,
    Field(discriminator="type"),
]
