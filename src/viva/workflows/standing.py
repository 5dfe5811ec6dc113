"""The standing of the works that a text names, by the checks of `viva verify`."""

from pydantic import BaseModel, Field

from viva.engine.audit import Part, Text
from viva.evidence.references.results import Status
from viva.evidence.references.verify import verify
from viva.sources.reference import Person, Reference
from viva.workspace.ids import parse_arxiv
from viva.workspace.markdown import inline
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace


class Recalled(Part):
    name: Text = Field(max_length=60)
    """As the proposal calls it."""
    title: Text = Field(max_length=300)
    """The title of the paper that introduced it."""
    first_author: Text = Field(max_length=60)
    """The family name."""


class Named(BaseModel):
    papers: list[Paper]
    recalled: list[Recalled] = []


class Standing(BaseModel):
    name: str  # a paper's id, or the name of a work that an agent recalled
    status: Status
    paper: Paper | None  # never what an agent recalled, unless a record agrees
    detail: str


def verify_works(workspace: Workspace, named: Named) -> list[Standing]:
    references = [*map(_of_paper, named.papers), *map(_of_recalled, named.recalled)]
    standings = []
    for result in verify(workspace, references, live=workspace.settings.asks_services):
        is_real = result.status is Status.VERIFIED
        paper = next((paper for paper in named.papers if paper.id == result.key), result.match if is_real else None)
        if paper and result.match:
            flags = {name: getattr(paper, name) or getattr(result.match, name) for name in ("retracted", "withdrawn")}
            paper = paper.model_copy(update=flags)
        is_faulted = paper and result.status is not Status.UNCHECKED
        detail = f"by {result.source}" if is_real else " ".join(result.reasons) if is_faulted else ""
        standings.append(Standing(name=result.key, status=result.status, paper=paper, detail=detail))
    return standings


def standing_notes(standings: list[Standing]) -> dict[str, str]:
    """A sentence to put after each work, by its name."""
    return {one.name: f" *{f'Reference `{one.status}` {inline(one.detail)}'.rstrip('. ')}.*" for one in standings}


def _of_paper(paper: Paper) -> Reference:
    authors = [Person(given=name.rpartition(" ")[0], family=name.rpartition(" ")[2]) for name in paper.authors]
    arxiv = parse_arxiv(paper.arxiv_id or "")
    return Reference(key=paper.id, title=paper.title, authors=authors, more_authors=True, doi=paper.doi, arxiv=arxiv)


def _of_recalled(work: Recalled) -> Reference:
    authors = [Person(family=work.first_author)]
    return Reference(key=work.name, kind="article", title=work.title, authors=authors, more_authors=True)
