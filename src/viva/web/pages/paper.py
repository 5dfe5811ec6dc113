"""One paper's page."""

import re
from pathlib import Path

from pydantic import BaseModel

from viva.web.pages.claims import ShownClaim, confined_digest
from viva.web.pages.confined import confine
from viva.web.pages.ideas import IdeaRow, sound_ideas
from viva.web.pages.rendering import is_web_address, render, render_line
from viva.web.pages.tree import Tree
from viva.workspace.claims import CLAIMS, Kind
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text
from viva.workspace.notes import GAPS, NOTES
from viva.workspace.papers import Paper, StoredPaper
from viva.workspace.root import Workspace


class PaperPage(BaseModel):
    paper: Paper
    address: str | None
    is_preprint: bool
    abstract: Tree
    ideas: list[IdeaRow]
    claims: list[ShownClaim] = []
    is_checked: bool  # not so another tool's digest, or the user's own notes
    has_highlights: bool = False
    documents: dict[str, Tree] = {}
    errors: list[str] = []


def paper_page(workspace: Workspace, stored: StoredPaper) -> PaperPage:
    paper, ideas = stored.paper, sound_ideas(workspace).items()
    page = PaperPage(
        paper=paper,
        address=paper.abs_url if is_web_address(paper.abs_url or "") else None,
        is_preprint=paper.is_preprint,
        abstract=render_line(paper.summary),
        ideas=[IdeaRow.of(slug, one) for slug, one in ideas if any(c.id == paper.id for c in one.idea.citations)],
        is_checked=(stored.folder / CLAIMS).exists(),
    )
    try:
        digest = confined_digest(workspace, stored)
        page.claims = [ShownClaim.of(paper.id, claim) for claim in digest.claims] if digest else []
    except BadInput as error:
        page.errors.append(str(error))
    for path in filter(Path.exists, (stored.folder / NOTES, stored.folder / GAPS)):
        try:
            confine(workspace, path)
            page.documents[path.stem] = render(re.sub(r"\A# .*", "", read_text(path)))
        except BadInput as error:
            page.errors.append(str(error))
    page.errors = list(dict.fromkeys(page.errors))
    page.has_highlights = bool(stored.pdf) and any(claim.kind is Kind.STATED for claim in page.claims)
    return page
