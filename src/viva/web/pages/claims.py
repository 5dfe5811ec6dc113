"""A digest's claims, as the pages show them."""

from typing import Self

from pydantic import BaseModel

from viva.web.pages.confined import confine
from viva.workspace.claims import CLAIMS, Claim, Digest, claim_ref, read_digest
from viva.workspace.errors import BadInput
from viva.workspace.notes import GAPS, NOTES, set_aside
from viva.workspace.papers import StoredPaper
from viva.workspace.root import Workspace


class ShownClaim(Claim):
    paper: str
    ref: str

    @classmethod
    def of(cls, paper: str, claim: Claim) -> Self:
        return cls(**claim.model_dump(), paper=paper, ref=claim_ref(paper, claim.id))


class PaperLink(BaseModel):
    id: str
    title: str | None  # None if the library lacks the paper
    role: str | None
    note: str | None


def confined_digest(workspace: Workspace, stored: StoredPaper) -> Digest | None:
    notes = [stored.folder / name for name in (NOTES, GAPS)]
    confine(workspace, stored.folder / CLAIMS, *notes, *map(set_aside, notes))
    return read_digest(stored)


def citable_claims(workspace: Workspace, papers: dict[str, StoredPaper]) -> dict[str, ShownClaim]:
    """By their refs. A damaged digest gives none, and its paper's page says why."""
    claims = []
    for name, stored in papers.items():
        try:
            digest = confined_digest(workspace, stored)
        except BadInput:
            continue
        claims += [ShownClaim.of(name, claim) for claim in (digest.retired + digest.claims if digest else [])]
    return {claim.ref: claim for claim in claims}
