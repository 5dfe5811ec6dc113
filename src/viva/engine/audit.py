"""Auditing an answer: its schema, then its grounding and consistency, with the repairs that code can make alone."""

import copy
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from viva.engine.events import Phase, Problem, Remedy

Text = Annotated[str, Field(min_length=1)]


class Part(BaseModel):
    """A piece of an answer. Keys outside the schema are ignored, so a model can't set what code decides."""

    model_config = ConfigDict(str_strip_whitespace=True, use_attribute_docstrings=True)


class Answer(Part):
    """The schema of an agent step. Its docstring tells the agent its job, and its fields' docstrings what to write."""

    def speech(self) -> list[str]:
        """The few lines of this answer that a replay shows."""
        raise NotImplementedError


A = TypeVar("A", bound=Answer)
Check = Callable[[A], Iterable[Problem]]
Json = dict[str, Any]


class Unreadable(Exception):
    """A reply holds no JSON object."""


def parse(text: str) -> Json:
    bare = re.sub(r"\A```\w*\n(.*)```\Z", r"\1", text.strip(), flags=re.DOTALL).strip()
    if not bare:
        raise Unreadable("the answer is empty")
    try:
        data = json.loads(bare, strict=False)
        json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(bare) or error.msg.startswith("Unterminated")
        cause = "is cut off" if is_cut else "is not valid JSON"
        raise Unreadable(f"the answer {cause} ({error.msg}, line {error.lineno})") from error
    except (RecursionError, ValueError) as error:
        raise Unreadable("the answer is not valid JSON (too deep, or a broken character or number)") from error
    if not isinstance(data, dict):
        raise Unreadable("the answer is not a JSON object")
    return data


@dataclass(frozen=True)
class Audit(Generic[A]):
    data: Json  # after code's own repairs
    answer: A | None  # None while the data is off-schema
    mended: list[Problem]
    open: list[Problem]


def audit(data: Json, schema: type[A], check: Check[A]) -> Audit[A]:
    mended: list[Problem] = []
    while True:
        answer, problems = _examine(data, schema, check)
        # A fix that was made and is asked for again did not help, and is left to the agent.
        by_code = [p for p in problems if p.remedy is Remedy.DROP or (p.remedy is Remedy.FIX and p not in mended)]
        if not by_code:
            return Audit(data, answer, mended, problems)
        data = _mend(data, by_code)
        mended += by_code


def salvage(last: Audit[A], schema: type[A], check: Check[A]) -> Audit[A]:
    """Drop the list items that still fail. What stays open after that has no such remedy."""
    mended: list[Problem] = []
    while drops := [p.model_copy(update={"remedy": Remedy.DROP}) for p in last.open if item_of(p)]:
        last = audit(_mend(last.data, drops), schema, check)
        mended += drops + last.mended
    return replace(last, mended=mended)


def item_of(problem: Problem) -> tuple[str, int] | None:
    """The list item that a problem lies in, if it lies in one."""
    match problem.path:
        case (str(field), int(index), *_):
            return field, index
    return None


def _examine(data: Json, schema: type[A], check: Check[A]) -> tuple[A | None, list[Problem]]:
    try:
        answer = schema.model_validate(data)
    except ValidationError as error:
        return None, [Problem(path=e["loc"], message=e["msg"], phase=Phase.SCHEMA) for e in error.errors()]
    return answer, list(check(answer))


def _mend(data: Json, problems: Sequence[Problem]) -> Json:
    data = copy.deepcopy(data)
    for problem in problems:
        if problem.remedy is Remedy.FIX:
            _parent(data, problem.path)[problem.path[-1]] = problem.fix
    drops = {item for problem in problems if problem.remedy is Remedy.DROP and (item := item_of(problem))}
    for field, index in sorted(drops, reverse=True):
        del data[field][index]
    return data


def _parent(data: Any, path: tuple[str | int, ...]) -> Any:
    for part in path[:-1]:
        data = data[part]
    return data
