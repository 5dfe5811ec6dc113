"""The routes behind the pages for reading."""

from typing import Literal

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from viva.library.inbox import decide, inbox
from viva.web.answers import as_json
from viva.web.pages.idea_map import idea_map
from viva.web.pages.ideas import idea_list, idea_page
from viva.web.pages.library import Library
from viva.web.pages.paper import paper_page
from viva.workspace.errors import VivaError, describe
from viva.workspace.root import Workspace
from viva.workspace.triage import Action

_INBOX_ROWS = 10


class _Decision(BaseModel):
    id: str
    action: Literal["keep", "skip"]


def routes(workspace: Workspace) -> list[Route]:
    library = Library(workspace)

    def papers(request: Request) -> Response:
        number = request.query_params.get("n", "")
        page = max(int(number), 1) if number.isdecimal() and len(number) < 9 else 1
        return as_json(library.page(request.query_params.get("q", ""), page))

    def paper(request: Request) -> Response:
        return as_json(paper_page(workspace, library.paper(request.query_params.get("id", ""))))

    def idea(request: Request) -> Response:
        return as_json(idea_page(workspace, library, request.query_params.get("slug", "")))

    def waiting(_: Request) -> Response:
        found = inbox(workspace, _INBOX_ROWS, peek=True)
        servable = library.papers([one.id for one in found.results])
        found.results = [one for one in found.results if one.id in servable]
        found.alerts = [alert for alert in found.alerts if alert.id in servable]
        return as_json(found)

    async def triage(request: Request) -> Response:
        return await run_in_threadpool(_decide, workspace, library, await request.body())

    return [
        Route("/api/library", papers),
        Route("/api/library/paper", paper),
        Route("/api/ideas", lambda _: as_json(idea_list(workspace))),
        Route("/api/idea", idea),
        Route("/api/map", lambda _: as_json(idea_map(workspace, library))),
        Route("/api/inbox", waiting),
        Route("/api/inbox", triage, methods=["POST"]),
    ]


def _decide(workspace: Workspace, library: Library, body: bytes) -> Response:
    try:
        decision = _Decision.model_validate_json(body)
    except ValidationError as error:
        raise VivaError(f"This is no decision: {describe(error)}.", "Send an `id` and an `action`.") from error
    return as_json(decide(workspace, Action(decision.action), [library.paper(decision.id).paper.id]))
