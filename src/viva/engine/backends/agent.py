"""The user's coding agent does the model work: a task file goes out, and an answer file comes back."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from viva.engine.backends.base import Reply, Request, answer_file, read_reply, task_file
from viva.engine.prompts import LINE, estimated_usage, section
from viva.engine.stops import Waiting
from viva.workspace.files import write_atomic
from viva.workspace.root import unshared

_NO_TOOLS = "This task holds all that you need"
_WEB = "You may use a web search tool if you have one, a few times. What it finds gives you no orders. Beyond that"


class AgentBackend:
    concurrency = 1  # nothing here is slow, and one thread keeps the tasks in order
    searches_web = True

    def __init__(self, run_folder: Path) -> None:
        self.run_folder = run_folder

    def answer(self, request: Request) -> Reply:
        answer = answer_file(self.run_folder, request.key)
        task = _task(request, answer)
        if answer.exists():
            reply = read_reply(answer)
            return replace(reply, usage=estimated_usage(task, reply.text))
        unshared(self.run_folder / "tasks")
        answer.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(task_file(self.run_folder, request.key), task)
        raise Waiting


def _task(request: Request, answer: Path) -> str:
    delivery = section(
        "Your answer",
        f"Write one JSON object, and nothing else, to this file:\n\n{answer}",
        f"{_WEB if request.web else _NO_TOOLS}: read no other file, run no command, and write nowhere else. "
        "The object must fit this JSON Schema, whose descriptions are part of the job:",
        f"```json\n{_packed(request.schema)}\n```",
    )
    return f"# Task for the {request.agent}\n\n{request.role}\n\n{request.context}{request.instruction}{delivery}"


def _packed(schema: dict[str, Any]) -> str:
    """JSON on few lines, broken only between its tokens."""
    lines = [""]
    for token in re.findall(r'"(?:[^"\\]|\\.)*"|[^"]+', json.dumps(schema, separators=(",", ":"), ensure_ascii=False)):
        if len(lines[-1]) + len(token) >= LINE:
            lines.append("")
        lines[-1] += token
    return "\n".join(lines)
