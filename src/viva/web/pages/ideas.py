"""The list of ideas, and one idea's page."""

import re
from typing import Self

from pydantic import BaseModel

from viva.engine.log import LOG
from viva.web.handout import TRAIL
from viva.web.pages.claims import PaperLink, ShownClaim, citable_claims
from viva.web.pages.confined import confine
from viva.web.pages.library import Library
from viva.web.pages.rendering import render
from viva.web.pages.tree import Tree
from viva.workspace.errors import BadInput
from viva.workspace.files import read_markdown
from viva.workspace.ideas import Idea, Mark, NoSuchIdea, StoredIdea, idea_files
from viva.workspace.papers import StoredPaper
from viva.workspace.root import Workspace


class IdeaRow(BaseModel):
    slug: str
    title: str
    status: str
    mark: Mark | None = None
    created: str | None = None
    reason: str | None = None
    error: str | None = None

    @classmethod
    def of(cls, slug: str, stored: StoredIdea | BadInput) -> Self:
        if isinstance(stored, BadInput):
            return cls(slug=slug, title=slug, status="damaged", error=str(stored))
        idea = stored.idea
        return cls(
            slug=slug, title=stored.title, status=idea.status, mark=idea.mark, created=idea.created, reason=idea.reason
        )


class IdeaList(BaseModel):
    ideas: list[IdeaRow]


class IdeaPage(IdeaRow):
    run: str | None  # only if its log is at hand
    papers: list[PaperLink]
    claims: dict[str, ShownClaim]  # by label
    proposal: Tree
    trail: Tree


def read_ideas(workspace: Workspace) -> dict[str, StoredIdea | BadInput]:
    """By slug. Of two files with one slug, the deeper goes by its path."""
    ideas: dict[str, StoredIdea | BadInput] = {}
    for path in sorted(idea_files(workspace), key=lambda path: len(path.parts)):
        name = workspace.relative(path) if path.stem in ideas else path.stem
        try:
            confine(workspace, path)
            ideas[name] = StoredIdea(*read_markdown(path, Idea), path)
        except BadInput as error:
            ideas[name] = error
    return ideas


def sound_ideas(workspace: Workspace) -> dict[str, StoredIdea]:
    return {slug: stored for slug, stored in read_ideas(workspace).items() if isinstance(stored, StoredIdea)}


def idea_list(workspace: Workspace) -> IdeaList:
    """The live ones first, and the newest first."""

    def rank(stored: StoredIdea | BadInput) -> tuple[bool, str]:
        return (stored.is_live, stored.idea.created or "") if isinstance(stored, StoredIdea) else (False, "")

    ordered = sorted(read_ideas(workspace).items(), key=lambda pair: rank(pair[1]), reverse=True)
    return IdeaList(ideas=[IdeaRow.of(slug, stored) for slug, stored in ordered])


def idea_page(workspace: Workspace, library: Library, slug: str) -> IdeaPage:
    stored = read_ideas(workspace).get(slug, NoSuchIdea(f"There is no idea `{slug}`.", "The home page lists them."))
    if isinstance(stored, BadInput):
        raise stored
    named = [one.id for one in stored.idea.citations] + [ref.rpartition("#")[0] for ref in stored.labels.values()]
    papers = library.papers(named)
    # The digest says what kind a claim is, since anyone can type quotation marks into the idea's file.
    known = citable_claims(workspace, papers)
    claims = {label: known[ref] for label, ref in stored.labels.items() if ref in known}
    proposal, trail = _halves(stored)
    runs = {path.parent.name for path in workspace.runs.glob(f"*/{LOG}")}
    return IdeaPage(
        **dict(IdeaRow.of(slug, stored)),
        run=stored.idea.run if stored.idea.run in runs else None,
        papers=cited_papers(stored, papers),
        claims=claims,
        proposal=render(proposal, claims),
        trail=render(trail, claims),
    )


def cited_papers(stored: StoredIdea, held: dict[str, StoredPaper]) -> list[PaperLink]:
    return [
        PaperLink(id=one.id, title=held[one.id].paper.title if one.id in held else None, role=one.role, note=one.note)
        for one in stored.idea.citations
    ]


def _halves(stored: StoredIdea) -> tuple[str, str]:
    parts = re.split(r"^(?=## )", re.sub(r"\A# .*", "", stored.body), flags=re.MULTILINE)
    proposal, trail = "", ""
    for part in parts:
        is_amendment = not stored.idea.run and part.lower().startswith("## revised version")  # as Dr. Heidi writes
        if not is_amendment and (trail or TRAIL.match(part)):
            trail += part
        elif not re.match(r"## +title\s*\n", part, re.IGNORECASE):
            proposal += part
    return proposal.rstrip().removesuffix("\n---"), trail
