"""Starting a run, taking it as far as it can go, and saying where it stands."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic

from filelock import FileLock, Timeout

from viva.engine.backends import default_backend, open_backend
from viva.engine.events import Outcome, Started, State, Stopped
from viva.engine.log import RunLog, begin_log, new_run_folder
from viva.engine.run import Consent, Options, Run
from viva.engine.specs import read_spec
from viva.engine.stops import CannotResume, NeedsApproval, Paused, StepFailed, Waiting
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.root import Workspace
from viva.workspace.settings import Settings, is_offline


@dataclass(frozen=True)
class Workflow(Generic[Options]):
    name: str
    version: int  # raise it when a change would give a recorded step another key or input
    options: type[Options]
    agents: tuple[str, ...]
    function: Callable[[Run, Options], Outcome]


@dataclass(frozen=True)
class Launch:
    """How a run is to be made, whatever its workflow."""

    backend: str | None = None
    recording: Path | None = None
    preapproved: bool = False
    notice: str = ""


def start(workspace: Workspace, workflow: Workflow[Options], options: Options, title: str, launch: Launch) -> RunLog:
    started = Started(
        title=title,
        workflow=workflow.name,
        workflow_version=workflow.version,
        options=options.model_dump(mode="json"),
        specs={agent: read_spec(workspace, agent) for agent in workflow.agents},
        **launched(workspace, workspace.settings, launch),
    )
    folder = new_run_folder(workspace, workflow.name)
    begin_log(folder, [started])
    return advance(workspace, folder, {workflow.name: workflow})


def launched(workspace: Workspace, settings: Settings, launch: Launch) -> dict[str, Any]:
    """The fields of `Started` that say how a run is made."""
    backend = launch.backend or ("recorded" if launch.recording else default_backend(settings))
    opened = open_backend(backend, workspace.runs, settings, launch.recording)  # a missing key leaves no run behind
    return {
        "backend": backend,
        "recording": _portable(workspace, launch.recording) if launch.recording else None,
        "preapproved": launch.preapproved,
        "web_search": opened.searches_web and settings.web_search and not is_offline(),
        "notice": launch.notice or ("The answers are recorded from an earlier run." if backend == "recorded" else ""),
        "settings": settings.model_dump(mode="json"),
    }


def advance(
    workspace: Workspace, folder: Path, workflows: Mapping[str, Workflow[Any]], consent: Consent | None = None
) -> RunLog:
    with _held(workspace, folder) as log:
        if consent and log.state is not State.NEEDS_APPROVAL:
            raise BadInput(f"Run {log.id} is not waiting for approval: it is {log.state}.", "`viva runs` lists runs.")
        if log.state.is_open:
            _stop(log, _execute(workspace, log, workflows, consent))
        return log


def cancel(workspace: Workspace, folder: Path) -> RunLog:
    with _held(workspace, folder) as log:
        if log.state.is_open:
            _stop(log, Stopped(state=State.CANCELLED))
        return log


def _execute(
    workspace: Workspace, log: RunLog, workflows: Mapping[str, Workflow[Any]], consent: Consent | None
) -> Stopped:
    started = log.started
    workflow = workflows.get(started.workflow)
    if not workflow or workflow.version != started.workflow_version:
        raise CannotResume(log.id, f"it was made by another version of `{started.workflow}`")
    as_started = replace(workspace, settings=Settings.model_validate(started.settings))
    recording = workspace.root / started.recording if started.recording else None
    backend = open_backend(started.backend, log.folder, as_started.settings, recording)
    run = Run(as_started, log, backend, consent or (Consent("--yes") if started.preapproved else None))
    try:
        outcome = workflow.function(run, workflow.options.model_validate(started.options))
    except Waiting:
        return Stopped(state=State.WAITING)
    except NeedsApproval:
        return Stopped(state=State.NEEDS_APPROVAL)
    except Paused as pause:
        return Stopped(state=State.PAUSED, message=str(pause))
    except StepFailed as failure:
        outcome = Outcome(failures=[str(failure)])
    state = State.DONE if not outcome.failures else State.PARTIAL if outcome.outputs else State.FAILED
    return Stopped(state=state, outcome=outcome)


def _stop(log: RunLog, stopped: Stopped) -> None:
    last = log.events[-1]
    if not isinstance(last, Stopped) or (last.state, last.message) != (stopped.state, stopped.message):
        log.append(stopped)


@contextmanager
def _held(workspace: Workspace, folder: Path) -> Iterator[RunLog]:
    lock = FileLock(workspace.cache("locks") / f"run-{folder.name}", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise VivaError(f"Another process is working on run {folder.name}.", "Wait for it to finish.") from error
    try:
        yield RunLog(folder)
    finally:
        lock.release()


def _portable(workspace: Workspace, path: Path) -> str:
    path = path.resolve()
    return workspace.relative(path) if path.is_relative_to(workspace.root) else str(path)
