"""Checking references: against the library and the catalogue first, and then against the services."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from viva.evidence.references.comparison import Comparison
from viva.evidence.references.judging import judge
from viva.evidence.references.results import Field, Result, Status
from viva.evidence.references.services import Answer, Services
from viva.evidence.references.venues import Venues
from viva.evidence.references.witnesses import Evidence, Witness, in_catalogue, in_library, near_in_catalogue, own_doi
from viva.evidence.references.written import read_references
from viva.library.catalogue.store import Catalogue
from viva.library.holdings import Holdings
from viva.sources.reference import Reference
from viva.workspace.ids import parse_arxiv
from viva.workspace.root import Workspace


def verify(workspace: Workspace, references: Sequence[Reference], live: bool = True) -> list[Result]:
    """One result for each reference, in order. Only what a reference states is checked, so it may be partial."""
    references = [one.model_copy(update={"arxiv": one.arxiv or parse_arxiv(one.doi or "")}) for one in references]
    with Holdings(workspace).current() as holdings:
        held = [in_library(holdings, reference) for reference in references]
    inquiry = _Inquiry(workspace, references, live)
    return [inquiry.check(reference, Evidence(found)) for reference, found in zip(references, held, strict=True)]


def verify_file(workspace: Workspace, path: Path) -> list[Result]:
    """One result for each entry, in the file's order. One that can't be read is unchecked."""
    references, unreadable = read_references(path)
    results = verify(workspace, references)
    for entry in unreadable:
        reasons, reference = [f"It can't be read: {entry.reason}."], Reference(key=entry.key, place=entry.place)
        results.append(Result(key=entry.key, status=Status.UNCHECKED, reasons=reasons, reference=reference))
    return sorted(results, key=lambda result: result.reference.place.start if result.reference.place else 0)


class _Inquiry:
    def __init__(self, workspace: Workspace, references: Sequence[Reference], live: bool) -> None:
        self._catalogue = Catalogue.open(workspace)
        self._venues = Venues(self._catalogue)
        self._services = Services(workspace) if live else None
        # Even a paper that the workspace holds may have been withdrawn since, and arXiv takes many ids at once.
        ids = list(dict.fromkeys(reference.arxiv for reference in references if reference.arxiv))
        self._from_arxiv = self._services.by_arxiv(ids) if self._services and ids else {}

    def check(self, reference: Reference, evidence: Evidence) -> Result:
        comparisons: list[Comparison] = []
        for _ in self._look_up(reference, evidence):
            comparisons += [Comparison(reference, one, self._venues) for one in evidence.witnesses[len(comparisons) :]]
            result = judge(reference, comparisons, evidence, self._venues)
            if result.status == Status.VERIFIED:
                break
        return self._with_retraction(result, evidence)

    def _look_up(self, reference: Reference, evidence: Evidence) -> Iterator[None]:
        """Adds to the evidence a source at a time, the cheapest first, and pauses after each."""
        if reference.arxiv and (answer := self._from_arxiv.get(reference.arxiv.id)):
            _take(evidence, answer, "arxiv")
        evidence.witnesses += in_catalogue(self._catalogue, reference)
        yield
        evidence.witnesses += near_in_catalogue(self._catalogue, reference)
        yield
        if self._services and (doi := own_doi(reference)):
            _take(evidence, self._services.by_doi(doi), "doi")
            yield
        for answer in self._services.by_title(reference) if self._services and reference.title else ():
            _take(evidence, answer, "title")
            yield

    def _with_retraction(self, result: Result, evidence: Evidence) -> Result:
        if not (match := result.match):
            return result
        named = [witness.paper for witness in evidence.witnesses if witness.found_by != "title"]
        records = [match, *(paper for paper in named if paper.title.casefold() == match.title.casefold())]
        notice = self._services.retraction(match) if self._services else None
        if not notice and any(paper.retracted for paper in records):
            notice = "It was retracted."
        if not notice and any(paper.withdrawn for paper in records):
            notice = "It was withdrawn."
        if not notice:
            return result
        return result.model_copy(update={"status": Status.MISMATCH, "reasons": [notice, *result.reasons]})


def _take(evidence: Evidence, answer: Answer, asked_by: Field) -> None:
    evidence.witnesses += [Witness(paper, answer.source, asked_by) for paper in answer.papers]
    if answer.fault:
        evidence.faults.append(answer.fault)
    elif answer.should_hold and asked_by == "title":
        evidence.absent_from.append(answer.source)
    elif answer.should_hold and not answer.papers:
        evidence.unknown_ids[asked_by] = answer.source
