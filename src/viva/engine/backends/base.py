"""What every backend takes and gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from viva.engine.events import Usage
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text

MAX_ANSWER_BYTES = 1_000_000


@dataclass(frozen=True)
class Request:
    key: str
    agent: str
    role: str
    context: str  # the same in every attempt of a step, so that it can be cached
    instruction: str
    schema: dict[str, Any]
    web: bool = False  # the agent may search the web


@dataclass(frozen=True)
class Reply:
    text: str
    fault: str | None = None  # why the text can't be used
    is_final: bool = False  # asking again would not help
    model: str | None = None
    usage: Usage | None = None


class Backend(Protocol):
    concurrency: int
    searches_web: bool

    def answer(self, request: Request) -> Reply:
        """Raise `Waiting` if the answer comes later, and `Paused` if it can't be had now."""
        ...


def task_file(run_folder: Path, key: str) -> Path:
    return run_folder / "tasks" / f"{key}.md"


def answer_file(run_folder: Path, key: str) -> Path:
    return run_folder / "answers" / f"{key}.json"


def read_reply(path: Path) -> Reply:
    if path.stat().st_size > MAX_ANSWER_BYTES:
        return Reply("", fault=f"the answer is over the limit of {MAX_ANSWER_BYTES:,} bytes")
    try:
        return Reply(read_text(path))
    except BadInput:
        return Reply("", fault="the answer can't be read as UTF-8 text")
