"""Who said what in a transcript, and when. Thinking, tool calls and their output are nobody's words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

from pydantic import ValidationError

from viva.engine.events import Usage
from viva.engine.transcripts.masking import masked
from viva.engine.transcripts.rows import Block, Message, Row, Subagent, Tokens, Transcript
from viva.workspace.files import slugify

USER = "user"
_MAIN = "main-agent"
# Claude Code puts these into the user's turns. They hold commands' output and parts of files.
_INSERTED = r"<(system-reminder|task-notification|local-command-\w+|bash-\w+|ide_\w+)>.*?(?:</\1>|\Z)"


@dataclass(frozen=True)
class Remark:
    """With no `text`, it only accounts for the tokens of work that ended without a word."""

    agent: str
    text: str
    at: datetime
    asked_at: datetime
    prompt: str = ""
    model: str | None = None
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class _Call:
    """One that starts a subagent."""

    agent_type: str
    prompt: str
    at: datetime


def remarks_of(transcript: Transcript) -> list[Remark]:
    """In the order of time."""
    rows = list(chain(transcript.rows, *(subagent.rows for subagent in transcript.subagents)))
    calls = {block.id: _call(block, row) for row in rows for block in row.message.content if _is_call(block)}
    call_of = {agent_id: call_id for row in rows for agent_id, call_id in _launches(row)}
    counted: set[str] = set()
    remarks = [Remark(USER, text, row.timestamp, row.timestamp) for row in transcript.rows if (text := _typed(row))]
    remarks += _replies(_MAIN, transcript.rows, counted)
    heard = set()
    for subagent in transcript.subagents:
        call_id = subagent.meta.tool_use_id or call_of.get(subagent.id, "")
        called_as = calls[call_id].agent_type if call_id in calls else ""
        remarks += _replies(_name(subagent.meta.agent_type or called_as), subagent.rows, counted)
        if _ends_in_words(subagent):
            heard.add(call_id)
    for row in rows:
        call_id, text = _handed_back(row)
        if text and call_id not in heard and (call := calls.get(call_id)):
            remarks.append(Remark(_name(call.agent_type), _clean(text), row.timestamp, call.at, call.prompt))
    return sorted(remarks, key=lambda remark: remark.at)


def _replies(agent: str, rows: list[Row], counted: set[str]) -> Iterator[Remark]:
    """The tokens of a message without words go to the agent's next remark."""
    messages = _messages(rows)
    prompt, asked_at = "", None
    spent: list[Tokens] = []
    for position, row in enumerate(messages, 1):
        if typed := _typed(row):
            prompt, asked_at = typed, row.timestamp
        asked_at = asked_at or row.timestamp
        text = ""
        if row.type == "assistant" and row.message.id not in counted:
            counted.update(filter(None, [row.message.id]))
            spent.append(row.message.usage or Tokens())
            model, text = row.message.model and _clean(row.message.model), _clean("\n\n".join(row.message.texts))
        if text or (spent and position == len(messages)):
            yield Remark(agent, text, row.timestamp, min(asked_at, row.timestamp), prompt, model, _total(spent))
            asked_at, spent = row.timestamp, []


def _messages(rows: list[Row]) -> list[Row]:
    """A reply is written as a row for each block. Each repeats the id and the usage, and the last is complete."""
    whole: dict[str | int, Row] = {}
    for position, row in enumerate(rows):
        if row.is_api_error_message or row.message.model == "<synthetic>":
            continue
        key = row.message.id or position
        if first := whole.get(key):
            both = {"content": first.message.content + row.message.content}
            message = row.message.model_copy(update=both | {"usage": row.message.usage or first.message.usage})
            row = (row if row.message.texts else first).model_copy(update={"message": message})
        whole[key] = row
    return list(whole.values())


def _total(spent: list[Tokens]) -> Usage:
    return Usage(
        input_tokens=sum(tokens.input_tokens or 0 for tokens in spent),
        output_tokens=sum(tokens.output_tokens or 0 for tokens in spent),
        cache_read_tokens=sum(tokens.cache_read_input_tokens or 0 for tokens in spent),
        cache_write_tokens=sum(tokens.cache_creation_input_tokens or 0 for tokens in spent),
    )


def _typed(row: Row) -> str:
    """What the user wrote, or in a subagent's file its brief."""
    if row.type != "user" or row.is_meta or row.is_compact_summary or _results(row):
        return ""
    text = re.sub(_INSERTED, "", "\n\n".join(row.message.texts), flags=re.DOTALL).strip()
    if text.startswith("<command-"):
        text = f"{_tagged('command-name', text)} {_tagged('command-args', text)}"
    return "" if _is_notification(row) or text.startswith("[Request interrupted") else _clean(text)


def _handed_back(row: Row) -> tuple[str, str]:
    """A call's id and its answer as the caller got it, which stands in for a subagent's missing or cut file."""
    if _is_notification(row):
        text = "\n".join(row.message.texts)
        return _tagged("tool-use-id", text.partition("<result>")[0]), _tagged("result", text)
    if not (results := _results(row)):
        return "", ""
    try:
        return results[0], "\n\n".join(Message.model_validate(row.tool_use_result).texts)
    except ValidationError:
        return "", ""


def _launches(row: Row) -> Iterator[tuple[str, str]]:
    if isinstance(row.tool_use_result, dict) and (agent_id := row.tool_use_result.get("agentId")):
        yield from ((str(agent_id), call_id) for call_id in _results(row))


def _ends_in_words(subagent: Subagent) -> bool:
    replies = [row.message for row in _messages(subagent.rows) if row.type == "assistant"]
    return bool(replies) and [block.type for block in replies[-1].content[-1:]] == ["text"]


def _results(row: Row) -> list[str]:
    return [block.tool_use_id for block in row.message.content if block.type == "tool_result"]


def _is_notification(row: Row) -> bool:
    return row.origin is not None and row.origin.kind == "task-notification"


def _is_call(block: Block) -> bool:
    return block.type == "tool_use" and block.name in ("Agent", "Task")  # `Task` in older releases


def _call(block: Block, row: Row) -> _Call:
    return _Call(str(block.input.get("subagent_type") or ""), _clean(str(block.input.get("prompt", ""))), row.timestamp)


def _tagged(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def _name(agent_type: str) -> str:
    """Without a plugin's prefix, so that `lab:reviewer` gets the reviewer's figure."""
    name = slugify(masked(agent_type).rpartition(":")[2]) or "subagent"
    return f"{name}-subagent" if name in (USER, _MAIN) else name


def _clean(text: str) -> str:
    """Colour codes and control characters would act on the terminal that lists the run."""
    return masked(re.sub(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)).strip()
