"""`claims.json`: what a digest says of a paper, and on what words of the paper."""

import logging
from collections.abc import Iterator
from enum import StrEnum

from pydantic import BaseModel

from viva.workspace.errors import BadInput
from viva.workspace.files import read_json
from viva.workspace.notes import GAPS, has_notes, read_notes
from viva.workspace.papers import Paper, StoredPaper, read_paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

CLAIMS = "claims.json"


class Kind(StrEnum):
    STATED = "stated"  # the authors say it, in `quote`
    INFERRED = "inferred"  # a model's own view, prompted by `quote`


class Topic(StrEnum):
    PROBLEM = "problem"
    METHOD = "method"
    RESULT = "result"
    LIMITATION = "limitation"
    QUESTION = "question"
    CONNECTION = "connection"


class Claim(BaseModel):
    id: str = ""  # `c1`, `c2`, ...; given when the digest is saved
    kind: Kind
    topic: Topic
    text: str
    quote: str | None = None
    page: int | None = None
    pdf_sha256: str | None = None
    related: str | None = None  # the other paper of a connection

    @property
    def is_gap(self) -> bool:
        return self.topic in (Topic.LIMITATION, Topic.QUESTION)


class Digest(BaseModel):
    format: int = 1
    paper: str
    run: str | None = None
    claims: list[Claim]
    retired: list[Claim] = []  # from earlier digests; ideas may still cite them
    written: dict[str, str] = {}  # the hash of each Markdown file as Viva wrote it, to tell a user's edits


class DigestedPaper(BaseModel):
    paper: Paper
    claims: list[Claim]

    def ref(self, claim: Claim) -> str:
        return claim_ref(self.paper.id, claim.id)


def claim_ref(paper_id: str, claim_id: str) -> str:
    return f"{paper_id}#{claim_id}"


def read_digest(stored: StoredPaper) -> Digest | None:
    """Another tool's notes count as a digest, in which nothing was checked and so every claim is inferred."""
    if (stored.folder / CLAIMS).exists():
        return read_json(stored.folder / CLAIMS, Digest)
    if not has_notes(stored.folder):
        return None
    points = enumerate(read_notes(stored.folder), 1)
    claims = [Claim(id=f"c{at}", kind=Kind.INFERRED, topic=Topic(topic), text=text) for at, (topic, text) in points]
    return Digest(paper=stored.paper.id, claims=claims)


def is_digested(stored: StoredPaper) -> bool:
    return (stored.folder / CLAIMS).exists() or has_notes(stored.folder)


def digested_papers(workspace: Workspace) -> Iterator[DigestedPaper]:
    for folder in sorted({path.parent for name in (CLAIMS, GAPS) for path in workspace.papers.glob(f"*/*/{name}")}):
        try:
            digest = read_digest(stored := read_paper(folder))
        except BadInput as error:
            logger.warning("Skipped a digest. %s", error)
            continue
        if digest and digest.claims:
            yield DigestedPaper(paper=stored.paper, claims=digest.claims)
