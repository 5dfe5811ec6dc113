"""The standing of every work that an idea names, by the checks of `viva verify`."""

import re

from pydantic import BaseModel

from viva.engine.run import Run
from viva.evidence.references.results import Status
from viva.evidence.references.verify import verify
from viva.library.shelf import Shelf
from viva.sources.reference import Person, Reference
from viva.workflows.ideation.case import Case, Standing, cited_refs, prose_of
from viva.workflows.ideation.schemas import Recalled
from viva.workspace.errors import BadInput
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

PRIOR_ART = "prior-art"  # stands in a paper's `matched_groups`, as if a scout's group had found it


class _Named(BaseModel):
    papers: list[Paper]
    recalled: list[Recalled]


def check_works(run: Run, case: Case) -> None:
    found = _found_works_named(case)
    run.step(f"{case.key}/shelve", shelve, found)
    cited = dict.fromkeys(ref.rpartition("#")[0] for ref in cited_refs(case.proposal))
    papers = {work.id: work for work in (*(case.sources.papers[name] for name in cited), *found)}
    named = _Named(papers=list(papers.values()), recalled=case.proposal.recalled)
    case.standings = run.step(f"{case.key}/works", verify_works, named)


def shelve(workspace: Workspace, works: list[Paper]) -> None:
    """Prior works join the library, where the user can digest them and an audit can find their abstracts."""
    shelf = Shelf(workspace)
    with shelf.locked():
        for work in works:
            if not shelf.named(work.id):
                joining = work.model_copy(update={"matched_groups": [PRIOR_ART], "aliases": [*work.aliases, work.id]})
                try:
                    shelf.put(joining)
                except BadInput:
                    continue  # a damaged record of that name is in the way, and was reported


def verify_works(workspace: Workspace, named: _Named) -> list[Standing]:
    references = [*map(_of_paper, named.papers), *map(_of_recalled, named.recalled)]
    standings = []
    for result in verify(workspace, references, live=workspace.settings.asks_services):
        is_real = result.status is Status.VERIFIED
        paper = next((paper for paper in named.papers if paper.id == result.key), result.match if is_real else None)
        if paper and result.match:
            flags = {name: getattr(paper, name) or getattr(result.match, name) for name in ("retracted", "withdrawn")}
            paper = paper.model_copy(update=flags)
        detail = f"by {result.source}" if is_real else " ".join(result.reasons) if paper else ""
        standings.append(Standing(name=result.key, status=result.status, paper=paper, detail=detail))
    return standings


def _found_works_named(case: Case) -> list[Paper]:
    """The closest works, and any other search hit that the proposal or the novelty-checker cites."""
    remarks = [checked.judgement.summary for checked in case.prior_art if checked.judgement]
    text = " ".join([*prose_of(case.proposal).values(), *remarks])
    hits = (work for checked in case.prior_art for work in checked.search.works)
    named = [work for work in hits if re.search(rf"(?<![\w.]){re.escape(work.id)}(?![\w#])", text)]
    return list({work.id: work for work in (*case.closest_works, *named)}.values())


def _of_paper(paper: Paper) -> Reference:
    authors = [Person(given=name.rpartition(" ")[0], family=name.rpartition(" ")[2]) for name in paper.authors]
    arxiv = parse_arxiv(paper.arxiv_id or "")
    return Reference(key=paper.id, title=paper.title, authors=authors, more_authors=True, doi=paper.doi, arxiv=arxiv)


def _of_recalled(work: Recalled) -> Reference:
    authors = [Person(family=work.first_author)]
    return Reference(key=work.name, kind="article", title=work.title, authors=authors, more_authors=True)
