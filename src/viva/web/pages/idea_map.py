"""Which papers and gaps feed which ideas."""

from pydantic import BaseModel

from viva.web.pages.claims import PaperLink, ShownClaim, citable_claims
from viva.web.pages.ideas import IdeaRow, cited_papers, sound_ideas
from viva.web.pages.library import Library
from viva.workspace.root import Workspace


class FedIdea(IdeaRow):
    papers: list[PaperLink]
    gap: ShownClaim | None  # the one that its draft started from


class IdeaMap(BaseModel):
    ideas: list[FedIdea]


def idea_map(workspace: Workspace, library: Library) -> IdeaMap:
    ideas = sound_ideas(workspace)
    papers = library.papers([citation.id for stored in ideas.values() for citation in stored.idea.citations])
    claims = citable_claims(workspace, papers)
    return IdeaMap(
        ideas=[
            FedIdea(**dict(IdeaRow.of(slug, one)), papers=cited_papers(one, papers), gap=claims.get(one.idea.gap or ""))
            for slug, one in ideas.items()
        ]
    )
