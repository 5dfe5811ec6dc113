"""The viewer's routes."""

import mimetypes
from pathlib import Path

from pydantic import BaseModel
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from viva.engine.log import LOG, RunLog, run_folder
from viva.web.guard import guard
from viva.web.records import DamagedRun, Run, RunList
from viva.web.replay import replay
from viva.workspace.assets import ASSETS
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.root import Workspace


def create_app(workspace: Workspace) -> Starlette:
    # Windows may list `.js` as plain text, and a browser runs no module of that type.
    mimetypes.add_type("text/javascript", ".js")

    def runs(_: Request) -> Response:
        return _json(_run_list(workspace))

    def run(request: Request) -> Response:
        try:
            return _json(replay(_read(run_folder(workspace, request.path_params["id"]))))
        except VivaError as error:
            status = 404 if isinstance(error, BadInput) else 422
            return JSONResponse({"error": {"message": error.message, "hint": error.hint}}, status)

    routes = [
        Route("/api/runs", runs),
        Route("/api/runs/{id}", run),
        Mount("/", StaticFiles(directory=ASSETS / "webui", html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])


def _run_list(workspace: Workspace) -> RunList:
    listing = RunList(runs=[], damaged=[])
    for path in sorted(workspace.runs.glob(f"*/{LOG}")):
        try:
            listing.runs.append(Run.of(_read(path.parent)))
        except VivaError as error:
            listing.damaged.append(DamagedRun(id=path.parent.name, error=str(error)))
    listing.runs.sort(key=lambda run: run.started_at.timestamp(), reverse=True)
    return listing


def _read(folder: Path) -> RunLog:
    try:
        return RunLog(folder)
    except OSError as error:
        raise VivaError(f"{folder / LOG} can't be read: {error.strerror}.", "Restore it, or remove the run.") from error


def _json(record: BaseModel) -> Response:
    return Response(record.model_dump_json(), media_type="application/json")
