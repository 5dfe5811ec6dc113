"""The digester's turn: from a paper's text to claims whose quotes and numbers code has found in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from viva.engine.events import Phase, Problem, Remedy
from viva.engine.prompts import section, untrusted
from viva.engine.run import Run
from viva.engine.stops import StepFailed
from viva.evidence.numbers import unsupported_numbers
from viva.evidence.prose import Grounds
from viva.evidence.quotes import Source
from viva.library.fulltext import fetch_pdf
from viva.library.lookup import find_paper
from viva.library.pdf.cache import read_pdf_cached
from viva.library.pdf.document import Document
from viva.library.search import Scope, search
from viva.workflows.digestion.parts import MAX_PARTS, Part, split
from viva.workflows.digestion.schemas import Connection, Inferred, Reading, Stated
from viva.workflows.quoting import quote_fault
from viva.workspace.claims import Claim, Kind, Topic
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

_NEIGHBOURS = 4
_ABSTRACT_CHARS = 900
_MAX_WORDS = 50
_SPARE_CLAIMS = 2  # an answer this far over its share is not worth a repair


class Subject(BaseModel):
    paper: Paper
    neighbours: list[Paper]


class Findings(BaseModel):
    claims: list[Claim]
    pages: int
    dropped: int = 0  # by code's checks
    refused: int = 0  # by the fact-checker


def look_up(workspace: Workspace, paper_id: str) -> Subject:
    paper = find_paper(workspace, paper_id).paper
    query = f"{paper.title} {paper.summary}"
    hits = search(workspace, query, _NEIGHBOURS + 1, keyword=True, scope=Scope.LIBRARY, full_text=False)
    others = [hit.paper for hit in hits if hit.paper.id != paper.id][:_NEIGHBOURS]
    return Subject(
        paper=paper,
        neighbours=[other.model_copy(update={"summary": other.summary[:_ABSTRACT_CHARS]}) for other in others],
    )


def full_text(workspace: Workspace, paper_id: str) -> Document:
    return read_pdf_cached(workspace, fetch_pdf(workspace, find_paper(workspace, paper_id)))


def read(run: Run, key: str, subject: Subject, document: Document) -> Findings:
    """Each part is read knowing the claims so far, so that an appendix can settle a doubt about the main text."""
    parts = split(document, run.settings.context_chars)
    if len(parts) > MAX_PARTS:
        raise StepFailed(
            f"It has {len(parts)} parts, past the limit of {MAX_PARTS}. Add its chapters as separate PDFs."
        )
    source = Source.of_document(document)
    findings = Findings(claims=[], pages=len(document.page_starts))
    for number, part in enumerate(parts, 1):
        neighbours = subject.neighbours if number == 1 else []
        context = _context(subject.paper, neighbours, findings.claims, part, f"part {number} of {len(parts)}")
        checks = _Checks(source, subject.paper, neighbours, part)
        passed = run.ask(f"{key}/read-{number}", "digester", Reading, context, checks)
        reading = passed.answer
        kept = [
            claim
            for at, claim in enumerate(findings.claims, 1)
            if claim.kind is Kind.STATED or at not in reading.withdrawn
        ]
        items: list[Stated | Inferred | Connection] = [*reading.stated, *reading.inferred, *reading.connections]
        findings.claims = kept + list(map(partial(_claim, source, document), items))
        findings.dropped += len(passed.dropped)
    return findings


def _context(paper: Paper, neighbours: list[Paper], so_far: list[Claim], part: Part, position: str) -> str:
    listing = "\n\n".join(f"{other.id}: {other.title}\n{other.summary}" for other in neighbours)
    earlier = "\n".join(f"{at}. ({claim.kind} {claim.topic}) {claim.text}" for at, claim in enumerate(so_far, 1))
    label = f"{paper.title} ({position}, pages {part.pages[0]} to {part.pages[1]}, without the reference list)"
    return (
        section("Other papers in the library", listing and untrusted("Their abstracts", listing))
        + section("Claims from earlier parts, not to be repeated", earlier and untrusted("Model-written", earlier))
        + section("The paper", untrusted(label, part.text))
        + section("Bound", f"At most {part.claims} claims from this text, all kinds together. Fewer is fine.")
    )


@dataclass(frozen=True)
class _Checks:
    source: Source
    paper: Paper
    neighbours: list[Paper]
    part: Part

    def __call__(self, reading: Reading) -> Iterator[Problem]:
        for name in ("stated", "inferred", "connections"):
            for index, item in enumerate(getattr(reading, name)):
                yield from self._item((name, index), item)
        total = len(reading.stated) + len(reading.inferred) + len(reading.connections)
        if total > self.part.claims + _SPARE_CLAIMS:
            message = f"there are {total} claims in all, and the bound is {self.part.claims}"
            for name in ("stated", "inferred", "connections"):
                if getattr(reading, name):
                    yield Problem(path=(name,), message=message, phase=Phase.CONSISTENCY)

    def _item(self, path: tuple[str, int], item: Stated | Inferred | Connection) -> Iterator[Problem]:
        other = [paper for paper in self.neighbours if isinstance(item, Connection) and paper.id == item.paper]
        if isinstance(item, Connection) and not other:
            yield Problem(path=path, message=f"`{item.paper}` is not a listed paper", remedy=Remedy.DROP)
        elif fault := quote_fault(self.source, item.quote):
            yield Problem(path=(*path, "quote"), message=fault)
        else:
            for fault in self._text_faults(item, other):
                yield Problem(path=(*path, "text"), message=fault)
        if len(item.text.split()) > _MAX_WORDS:
            yield Problem(path=(*path, "text"), message=f"it has over {_MAX_WORDS} words", phase=Phase.CONSISTENCY)

    def _text_faults(self, item: Stated | Inferred | Connection, other: list[Paper]) -> list[str]:
        match = self.source.find(item.quote)
        assert match
        given = "\n".join([match.text, *(paper.summary for paper in other)])
        numbers = [f"{number} is not in the quote" for number in unsupported_numbers(item.text, given)]
        grounds = Grounds(other, {"quote": self.source.passage(match)})
        cited = ["quote", *(paper.id for paper in other)]
        return numbers or [fault.message for fault in grounds.faults(item.text, cited)]


def _claim(source: Source, document: Document, item: Stated | Inferred | Connection) -> Claim:
    match = source.find(item.quote)
    if not match:  # in a branch, whose inherited answer was checked against another PDF
        raise StepFailed("A quote of the original run is not in this version of the PDF.")
    return Claim(
        kind=Kind.STATED if isinstance(item, Stated) else Kind.INFERRED,
        topic=Topic.CONNECTION if isinstance(item, Connection) else Topic(item.topic),
        text=item.text,
        quote=match.text,
        page=match.page,
        pdf_sha256=document.sha256,
        related=item.paper if isinstance(item, Connection) else None,
    )
