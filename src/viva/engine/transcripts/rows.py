"""Finding and reading one transcript's files. Their format is Claude Code's own, and may change in any release."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from viva.workspace.errors import BadInput

logger = logging.getLogger(__name__)

_LIMIT_MB = 100
_WHERE = "Name a conversation's own file: ~/.claude/projects/PROJECT/UUID.jsonl."


class Block(BaseModel):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, Any] = {}
    tool_use_id: str = ""


def _as_blocks(content: object) -> object:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Tokens(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class Message(BaseModel):
    id: str = ""
    model: str | None = None
    content: Annotated[list[Block], BeforeValidator(_as_blocks)]
    usage: Tokens | None = None

    @property
    def texts(self) -> list[str]:
        return [block.text for block in self.content if block.type == "text"]


class _Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Origin(BaseModel):
    kind: str = ""


class Row(_Camel):
    type: Literal["user", "assistant"]
    message: Message
    timestamp: AwareDatetime
    uuid: str = ""
    session_id: str = ""
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    origin: Origin | None = None
    tool_use_result: Any = None


class Meta(_Camel):
    agent_type: str = ""
    tool_use_id: str = ""


@dataclass(frozen=True)
class Subagent:
    id: str
    meta: Meta
    rows: list[Row]


@dataclass(frozen=True)
class Transcript:
    path: Path
    rows: list[Row]
    subagents: list[Subagent]


def read_transcript(named: Path) -> Transcript:
    path = _main_file(named)
    beside = _own_files(path.with_suffix("") / "subagents", "agent-*")
    if sum(file.stat().st_size for file in [path, *beside]) > _LIMIT_MB * 1_000_000:
        raise BadInput(f"{named} is over {_LIMIT_MB} MB, with its subagents' files.", "Import a shorter conversation.")
    if not path.stat().st_size:
        raise BadInput(f"{named} is empty.", _WHERE)
    rows = _rows(path)
    if not rows:
        raise BadInput(f"{named} is not a Claude Code transcript: no line of it is part of a conversation.", _WHERE)
    if all(row.is_sidechain for row in rows):
        raise BadInput(f"{named} holds only a subagent's part of a conversation.", _WHERE)
    subagents = [
        Subagent(file.stem.removeprefix("agent-"), _meta(file.with_suffix(".meta.json"), beside), _rows(file))
        for file in beside
        if file.suffix == ".jsonl"
    ]
    return Transcript(path, [row for row in rows if not row.is_sidechain], subagents)


def _main_file(named: Path) -> Path:
    if named.is_file():
        return named.resolve()
    if not named.is_dir():
        raise BadInput(f"{named} is no file or folder.", _WHERE)
    # Never the folders below, which may be the user's other projects.
    found = _own_files(named.resolve(), "*.jsonl")
    if len(found) != 1:
        raise BadInput(f"{named} holds {len(found) or 'no'} .jsonl files, not counting the folders in it.", _WHERE)
    return found[0]


def _own_files(folder: Path, pattern: str) -> list[Path]:
    """A link could lead anywhere, so none is followed."""
    linked = [path for path in (folder.parent, folder) if path.is_symlink()]
    paths = linked[:1] or sorted(folder.glob(pattern))
    for link in filter(Path.is_symlink, paths):
        logger.warning("%s is a link, and was not read.", link)
    return [path for path in paths if not path.is_symlink() and path.is_file()]


def _rows(path: Path) -> list[Row]:
    rows: dict[str | int, Row] = {}
    damaged = []
    # A crash can tear a line in the middle of a character.
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = Row.model_validate_json(line)
            except ValidationError as error:
                # Most rows are bookkeeping, which is passed over without a word.
                if line.strip() and all(fault["loc"] != ("type",) for fault in error.errors()):
                    damaged.append(number)
            else:
                rows.setdefault(row.uuid or number, row)
    if rows and damaged:
        logger.warning("%s: skipped %d damaged line(s), the first at line %d.", path, len(damaged), damaged[0])
    return list(rows.values())


def _meta(path: Path, readable: list[Path]) -> Meta:
    """The call that started a subagent names it too, so this file can be done without."""
    try:
        return Meta.model_validate_json(path.read_bytes()) if path in readable else Meta()
    except ValidationError:
        return Meta()
