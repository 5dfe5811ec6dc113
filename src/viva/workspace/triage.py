"""`papers/triage.jsonl`: the papers that the user kept, skipped or cleared from the inbox, one a line."""

import logging
import os
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ValidationError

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


def read_triage(workspace: Workspace) -> dict[str, Action]:
    """What stands for each paper, the latest decision first. Clearing never undoes a keep or a skip."""
    standing: dict[str, Action] = {}
    # A merge leaves lines in any order, so their times decide.
    for decision in sorted(_decisions(_path(workspace)), key=lambda decision: decision.at)[::-1]:
        if standing.get(decision.id, Action.CLEAR) is Action.CLEAR:
            standing[decision.id] = decision.action
    return standing


def record(workspace: Workspace, action: Action, ids: list[str]) -> None:
    if not ids:
        return
    path, now = _path(workspace), datetime.now(UTC)
    lines = "".join(Decision(id=name, action=action, at=now).model_dump_json() + "\n" for name in ids)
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


def _decisions(path: Path) -> list[Decision]:
    # A line can be torn inside a character, which must not cost the whole file.
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
    decisions = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith(_CONFLICT_MARKS):
            try:
                decisions.append(Decision.model_validate_json(line))
            except ValidationError:
                logger.warning("%s, line %d is no whole decision, and is ignored. Mend or delete it.", path, number)
    return decisions
