"""A claim's quote in the text around it, which is what a judge is shown and what numbers are checked against."""

from viva.evidence.quotes import Source
from viva.library.lookup import find_paper
from viva.library.pdf.cache import read_pdf_cached
from viva.workspace.claims import Claim, DigestedPaper
from viva.workspace.errors import VivaError
from viva.workspace.root import Workspace

_AROUND = 200  # characters on each side of a quote


def passage_of(source: Source | None, claim: Claim, around: int = _AROUND) -> str:
    """The quote stands between ⟦ and ⟧, and alone where the PDF is not at hand, as in a fresh clone."""
    quote = claim.quote or ""
    match = source.find(quote) if source else None
    passage = source.passage(match, around) if source and match else quote
    return passage.replace(quote, f"⟦{quote}⟧", 1) if quote in passage else f"⟦{quote}⟧ Around it: {passage}"


def passages_of(source: Source | None, digested: DigestedPaper) -> dict[str, str]:
    """By claim reference. Of a paper that another tool digested, only the abstract is known to be the authors'."""
    return {
        digested.ref(claim): passage_of(source, claim) if claim.quote else digested.paper.summary
        for claim in digested.claims
    }


def read_passages(workspace: Workspace, papers: list[DigestedPaper]) -> dict[str, str]:
    passages: dict[str, str] = {}
    for digested in papers:
        passages |= passages_of(_full_text(workspace, digested.paper.id), digested)
    return passages


def _full_text(workspace: Workspace, paper_id: str) -> Source | None:
    try:
        pdf = find_paper(workspace, paper_id).pdf
        return Source.of_document(read_pdf_cached(workspace, pdf)) if pdf else None
    except VivaError:
        return None
