"""`papers/triage.jsonl`: the user's looks at the inbox, and the papers that they kept, skipped or cleared."""

import logging
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, TypeAdapter, ValidationError

from viva.workspace.files import WriteFailed, write_atomic
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")


class Action(StrEnum):
    KEEP = "keep"
    SKIP = "skip"
    CLEAR = "clear"


class Decision(BaseModel):
    id: str
    action: Action
    at: AwareDatetime


class Look(BaseModel):
    """Ids and not only a time: a paper can be stored in the second of a look, or be pulled by git long after."""

    action: Literal["look"]
    ids: list[str]  # those that no earlier look saw
    at: AwareDatetime


_LINE: TypeAdapter[Decision | Look] = TypeAdapter(Decision | Look)


def read_seen(workspace: Workspace) -> set[str] | None:
    """The papers that were waiting at some look, or None if there has been no look."""
    looks = [line for line in _lines(_path(workspace), warn=False) if isinstance(line, Look)]
    return {name for look in looks for name in look.ids} if looks else None


def read_triage(workspace: Workspace) -> dict[str, Action]:
    """What stands for each paper, the latest decision first. Clearing never undoes a keep or a skip."""
    standing: dict[str, Action] = {}
    decisions = [line for line in _lines(_path(workspace), warn=True) if isinstance(line, Decision)]
    # A merge leaves lines in any order, so their times decide.
    for decision in sorted(decisions, key=lambda decision: decision.at)[::-1]:
        if standing.get(decision.id, Action.CLEAR) is Action.CLEAR:
            standing[decision.id] = decision.action
    return standing


def record(workspace: Workspace, action: Action, ids: list[str]) -> None:
    now = datetime.now(UTC)
    _append(workspace, [Decision(id=name, action=action, at=now) for name in ids])


def record_look(workspace: Workspace, new: set[str]) -> None:
    _append(workspace, [Look(action="look", ids=sorted(new), at=datetime.now(UTC))])


def _append(workspace: Workspace, records: Sequence[BaseModel]) -> None:
    if not records:
        return
    path, lines = _path(workspace), "".join(one.model_dump_json() + "\n" for one in records)
    if not (attributes := path.with_name(".gitattributes")).exists():
        # Two clones both append at the end, which git would otherwise call a conflict.
        write_atomic(attributes, f"/{path.name} merge=union\n")
    try:
        with FileLock(workspace.cache("locks") / "triage.lock"), path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            is_torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * is_torn + lines.encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise WriteFailed(path, error) from error


def _path(workspace: Workspace) -> Path:
    return workspace.papers / "triage.jsonl"


def _lines(path: Path, warn: bool) -> list[Decision | Look]:
    # A line can be torn inside a character, which must not cost the whole file.
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith(_CONFLICT_MARKS):
            try:
                lines.append(_LINE.validate_json(line))
            except ValidationError:
                if warn:
                    logger.warning("%s, line %d is no whole decision, and is ignored. Mend or delete it.", path, number)
    return lines
