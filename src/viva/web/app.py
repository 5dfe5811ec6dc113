"""The viewer's routes."""

import mimetypes
import threading

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from viva.engine.log import RunLog, list_runs, run_folder
from viva.web import agent_log, evidence, live
from viva.web.answers import as_error, as_json
from viva.web.guard import Guard
from viva.web.pages.routes import routes as page_routes
from viva.web.records import DamagedRun, Run, RunList
from viva.web.replay import replay
from viva.workspace.assets import ASSETS
from viva.workspace.errors import VivaError
from viva.workspace.root import Workspace


def create_app(workspace: Workspace, guard: Guard | None = None) -> Starlette:
    # Windows may list `.js` as plain text, and a browser runs no module of that type.
    mimetypes.add_type("text/javascript", ".js")

    def runs(_: Request) -> Response:
        return as_json(_run_list(workspace))

    def run(request: Request) -> Response:
        return as_json(replay(RunLog(run_folder(workspace, request.path_params["id"]))))

    routes = [
        Route("/api/runs", runs),
        Route("/api/runs/{id}", run),
        *evidence.routes(workspace),
        *live.routes(workspace),
        *agent_log.routes(workspace),
        *page_routes(workspace),
        Mount("/", StaticFiles(directory=ASSETS / "webui", html=True)),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard or Guard())],
        exception_handlers={VivaError: as_error},
    )
    app.state.stopping = threading.Event()
    return app


def _run_list(workspace: Workspace) -> RunList:
    listing = list_runs(workspace)
    damaged = [DamagedRun(id=run_id, error=cause) for run_id, cause in sorted(listing.damaged.items())]
    return RunList(runs=[Run.of(log) for log in listing.logs], damaged=damaged)
