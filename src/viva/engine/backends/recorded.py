"""The answers of an earlier run, matched by step key and audited like any others."""

from pathlib import Path

from viva.engine.backends.base import Reply, Request, answer_file, read_reply
from viva.workspace.errors import BadInput


class RecordedBackend:
    concurrency = 1
    searches_web = False

    def __init__(self, recording: Path) -> None:
        if not (recording / "answers").is_dir():
            raise BadInput(f"{recording} holds no recorded answers.", "Give --recording a run's id or folder.")
        self.recording = recording

    def answer(self, request: Request) -> Reply:
        path = answer_file(self.recording, request.key)
        if not path.exists():
            return Reply("", fault="the recording has no answer to this step", is_final=True)
        return read_reply(path)
