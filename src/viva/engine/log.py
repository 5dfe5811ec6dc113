"""A run's folder: reading its log, and adding to it."""

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from viva.engine.events import LOG_FORMAT, BaseEvent, Event, Started, State, Stopped
from viva.workspace.errors import BadInput, VivaError, describe
from viva.workspace.files import WriteFailed, write_atomic
from viva.workspace.root import Workspace

Kind = TypeVar("Kind", bound=BaseEvent)
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
LOG = "events.jsonl"


class RunLog:
    """A run's events. Only the process that holds the run may append."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / LOG
        # A kill can tear the last line. It was never acted on, so it is left out here and cut off by the next append.
        try:
            whole, _, _ = self.path.read_bytes().rpartition(b"\n")
        except OSError as error:
            raise VivaError(
                f"{self.path} can't be read: {error.strerror}.", "Restore it, or remove the run."
            ) from error
        self._size = len(whole) + 1
        lines = enumerate(whole.split(b"\n"), 1)
        self.events: list[Event] = [self._parse(number, line) for number, line in lines if line.strip()]
        if not self.events or not isinstance(self.events[0], Started):
            raise VivaError(f"{self.path} does not begin with a `started` event.", "Restore it, or remove the run.")
        self.started: Started = self.events[0]
        self._index: dict[tuple[type, str], Event] = {(type(event), event.key): event for event in self.events}
        self._appending = threading.Lock()

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def state(self) -> State:
        """A log that doesn't end in a stop was interrupted, or is being written now."""
        last = self.events[-1]
        return last.state if isinstance(last, Stopped) else State.PAUSED

    def find(self, kind: type[Kind], key: str) -> Kind | None:
        event = self._index.get((kind, key))
        return event if isinstance(event, kind) else None

    def append(self, event: Event) -> None:
        line = event.model_dump_json().encode() + b"\n"
        with self._appending:
            try:
                with self.path.open("r+b") as file:
                    file.seek(self._size)
                    file.truncate()
                    file.write(line)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise WriteFailed(self.path, error) from error
            self._size += len(line)
            self.events.append(event)
            self._index[type(event), event.key] = event

    def append_once(self, event: Event) -> bool:
        """Append unless an earlier pass through the workflow did. Return whether the event is new."""
        is_new = self.find(type(event), event.key) is None
        if is_new:
            self.append(event)
        return is_new

    def _parse(self, number: int, line: bytes) -> Event:
        try:
            event = _EVENT.validate_json(line)
        except ValidationError as error:
            hint = "Restore the file, or upgrade Viva if a newer one wrote it."
            raise VivaError(f"{self.path}, line {number} is damaged: {describe(error)[:200]}.", hint) from error
        if event.v > LOG_FORMAT:
            raise VivaError(f"{self.path} was written by a newer Viva.", "Upgrade Viva.")
        return event


def new_run_folder(workspace: Workspace, workflow: str) -> Path:
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{workflow}"
    folder, number = workspace.runs / stem, 1
    while True:
        try:
            folder.mkdir(parents=True)
            return folder
        except FileExistsError:
            number += 1
            folder = workspace.runs / f"{stem}-{number}"
        except OSError as error:
            raise WriteFailed(folder, error) from error


def begin_log(folder: Path, events: Iterable[BaseEvent]) -> None:
    """With this write, the folder becomes a run."""
    write_atomic(folder / LOG, "".join(event.model_dump_json() + "\n" for event in events))


def run_folder(workspace: Workspace, run_id: str) -> Path:
    """The id is compared with the folders that exist, and never becomes a path."""
    for path in workspace.runs.glob(f"*/{LOG}"):
        if run_id.rstrip("/") in (path.parent.name, f"runs/{path.parent.name}"):
            return path.parent
    raise BadInput(f"There is no run `{run_id}`.", "`viva runs` lists them.")


@dataclass(frozen=True)
class RunListing:
    logs: list[RunLog]  # newest first
    damaged: dict[str, str]  # the cause, by run id


def list_runs(workspace: Workspace) -> RunListing:
    listing = RunListing([], {})
    for path in workspace.runs.glob(f"*/{LOG}"):
        try:
            listing.logs.append(RunLog(path.parent))
        except VivaError as error:
            listing.damaged[path.parent.name] = str(error)
    listing.logs.sort(key=lambda log: log.started.at.timestamp(), reverse=True)
    return listing
