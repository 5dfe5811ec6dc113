"""An open run: its events as they are written, and the approval of its plan."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future, wait
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from viva.engine.events import Approved, Plan, State
from viva.engine.log import LOG, RunLog, run_folder
from viva.engine.report import report
from viva.engine.run import Consent
from viva.engine.runner import advance
from viva.web.answers import as_json
from viva.workspace.errors import VivaError, describe
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.25


class Standing(BaseModel):
    state: State
    backend: str
    plan: Plan | None


class _Approval(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    changes: dict[str, str] = {}


def routes(workspace: Workspace) -> list[Route]:
    def log_of(request: Request) -> RunLog:
        return RunLog(run_folder(workspace, request.path_params["id"]))

    def events(request: Request) -> Response:
        last = request.headers.get("last-event-id", "")
        sent = int(last) if last.isdecimal() and len(last) < 10 else 0
        return StreamingResponse(_stream(request, log_of(request).folder, sent), media_type="text/event-stream")

    def plan(request: Request) -> Response:
        return as_json(_standing(log_of(request)))

    async def approve(request: Request) -> Response:
        try:
            changes = _Approval.model_validate_json(await request.body()).changes
        except ValidationError as error:
            raise VivaError(f"This is no approval: {describe(error)}.", "Send `changes`, by name.") from error
        log = await run_in_threadpool(log_of, request)
        consent = Consent("viewer", changes, withdrawn=request.app.state.stopping)
        return as_json(_standing(await run_in_threadpool(_approve, workspace, log, consent)))

    return [
        Route("/api/runs/{id}/events", events),
        Route("/api/runs/{id}/plan", plan),
        Route("/api/runs/{id}/approve", approve, methods=["POST"]),
    ]


def _standing(log: RunLog) -> Standing:
    return Standing(state=log.state, backend=log.started.backend, plan=report(log).plan)


async def _stream(request: Request, folder: Path, sent: int) -> AsyncIterator[str]:
    """An event's id is its number in the log, from 1."""
    yield "retry: 1000\n\n"
    seen = None
    while not request.app.state.stopping.is_set():
        try:
            if (stamp := _stamp(folder)) is None or stamp != seen:
                seen, log = stamp, await run_in_threadpool(RunLog, folder)
                fresh = enumerate(log.events[sent:], sent + 1)
                yield "".join(f"id: {number}\ndata: {event.model_dump_json()}\n\n" for number, event in fresh)
                sent = len(log.events)
                if not log.state.is_open:
                    yield f"event: closed\ndata: {json.dumps(log.state)}\n\n"
                    return
        except VivaError as error:
            yield f"event: damaged\ndata: {json.dumps(str(error))}\n\n"
            return
        await asyncio.sleep(_POLL_SECONDS)


def _stamp(folder: Path) -> tuple[int, int] | None:
    """The size alone can stay the same when a torn line is replaced."""
    try:
        status = (folder / LOG).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _approve(workspace: Workspace, log: RunLog, consent: Consent) -> RunLog:
    """Return once the approval is on record or refused. The run goes on behind."""
    from viva.workflows.registry import WORKFLOWS  # slow to load, and most visits approve nothing

    ended: Future[RunLog] = Future()

    def work() -> None:
        try:
            ended.set_result(advance(workspace, log.folder, WORKFLOWS, consent))
        except Exception as error:
            ended.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not wait([ended], _POLL_SECONDS).done:
        now = RunLog(log.folder)
        if any(isinstance(event, Approved) for event in now.events[len(log.events) :]):
            ended.add_done_callback(lambda _: _warn(log.id, ended.exception()))
            return now
    try:
        return ended.result()
    except VivaError as error:  # a bad value would otherwise be answered as "not found"
        raise VivaError(error.message, error.hint) from error


def _warn(run_id: str, error: BaseException | None) -> None:
    if error:
        logger.warning("Run %s stopped: %s `viva next %s` takes it up again.", run_id, error, run_id)
