"""The user's coding agent does the model work: a task file goes out, and an answer file comes back."""

import json
from pathlib import Path

from viva.engine.backends.base import Reply, Request, answer_file, read_reply, task_file
from viva.engine.prompts import section
from viva.engine.stops import Waiting
from viva.workspace.files import write_atomic
from viva.workspace.root import unshared


class AgentBackend:
    concurrency = 1  # nothing here is slow, and one thread keeps the tasks in order

    def __init__(self, run_folder: Path) -> None:
        self.run_folder = run_folder

    def answer(self, request: Request) -> Reply:
        answer = answer_file(self.run_folder, request.key)
        if answer.exists():
            return read_reply(answer)
        unshared(self.run_folder / "tasks")
        answer.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(task_file(self.run_folder, request.key), _task(request, answer))
        raise Waiting


def _task(request: Request, answer: Path) -> str:
    delivery = section(
        "Your answer",
        f"Write one JSON object, and nothing else, to this file:\n\n{answer}",
        "This task holds all that you need: read no other file, run no command, and write nowhere else. "
        "The object must fit this JSON Schema, whose descriptions are part of the job:",
        f"```json\n{json.dumps(request.schema, indent=1, ensure_ascii=False)}\n```",
    )
    return f"# Task for the {request.agent}\n\n{request.role}\n\n{request.context}{request.instruction}{delivery}"
