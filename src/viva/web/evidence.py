"""The routes that show a quote on its printed page. A paper is named by its id, and never by a path."""

from pathlib import Path

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from viva.evidence.quote_report import check_in_pdf, quote_boxes
from viva.library.lookup import find_paper
from viva.library.pdf.highlights import Passage, with_highlights
from viva.library.pdf.pictures import MarkedPage, marked_pages, page_picture
from viva.web.answers import as_json
from viva.workspace.claims import Kind, claim_ref, read_digest
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.files import slugify
from viva.workspace.papers import StoredPaper
from viva.workspace.root import Workspace


class Evidence(BaseModel):
    title: str | None = None
    pages: list[MarkedPage] = []
    no_picture: str | None = None  # why there are no pages


def routes(workspace: Workspace) -> list[Route]:
    def evidence(request: Request) -> Response:
        query = request.query_params
        return as_json(_evidence(workspace, query.get("paper", ""), query.get("quote", "")))

    def picture(request: Request) -> Response:
        stored = find_paper(workspace, request.query_params.get("paper", ""))
        number = _page_number(request.query_params.get("page", ""))
        return Response(page_picture(_own_pdf(workspace, stored), number), media_type="image/png")

    def highlighted(request: Request) -> Response:
        stored = find_paper(workspace, request.query_params.get("paper", ""))
        pdf = _own_pdf(workspace, stored)
        name = f"{slugify(stored.paper.id) or 'paper'}-highlighted.pdf"
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(with_highlights(pdf, _stated(stored, pdf)), media_type="application/pdf", headers=headers)

    return [
        Route("/api/evidence", evidence),
        Route("/api/page-picture", picture),
        Route("/api/highlighted", highlighted),
    ]


def _evidence(workspace: Workspace, name: str, quote: str) -> Evidence:
    """Having no picture is an ordinary answer: a run also quotes works that are not in the library."""
    evidence = Evidence()
    try:
        stored = find_paper(workspace, name)
        evidence.title = stored.paper.title
        evidence.pages = _pages_with(_own_pdf(workspace, stored), quote)
    except VivaError as error:
        evidence.no_picture = f"{error.message} {error.hint}"
    return evidence


def _pages_with(pdf: Path, quote: str) -> list[MarkedPage]:
    if boxes := quote_boxes(pdf, quote):
        return marked_pages(pdf, boxes)
    raise BadInput("These words are not found in the paper's PDF.", "They may come from another version of it.")


def _own_pdf(workspace: Workspace, stored: StoredPaper) -> Path:
    pdf, paper = stored.pdf, stored.paper.id
    if pdf is None:
        raise BadInput(f"The library has no PDF of `{paper}`.", "Add one with `viva add FILE`.")
    if not pdf.resolve().is_relative_to(workspace.root.resolve()):
        hint = "Put a copy in the link's place."
        raise BadInput(f"The PDF of `{paper}` is a link out of the workspace, so the viewer doesn't show it.", hint)
    return pdf


def _page_number(text: str) -> int:
    try:
        return int(text)
    except ValueError as error:
        raise BadInput(f"`{text}` is not a page number.", "Pages count from 1.") from error


def _stated(stored: StoredPaper, pdf: Path) -> list[Passage]:
    digest = read_digest(stored)
    claims = [claim for claim in (digest.claims if digest else []) if claim.kind is Kind.STATED]
    results = check_in_pdf(pdf, [claim.quote or "" for claim in claims]).results
    return [
        Passage(result.boxes, f"{claim.text} ({claim_ref(stored.paper.id, claim.id)}, in a model's words)")
        for claim, result in zip(claims, results, strict=True)
    ]
