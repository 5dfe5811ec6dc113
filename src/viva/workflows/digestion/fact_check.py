"""The fact-checker's turn: a true quote must not cover a false paraphrase."""

from collections.abc import Iterator
from functools import partial

from viva.engine.events import Phase, Problem
from viva.engine.prompts import section, untrusted
from viva.engine.run import Run
from viva.engine.stops import StepFailed
from viva.evidence.passages import passage_of
from viva.evidence.quotes import Source
from viva.library.pdf.document import Document
from viva.workflows.digestion.reading import Findings, Subject
from viva.workflows.digestion.schemas import FactCheck
from viva.workspace.claims import Claim, Kind

_PASSAGE_CHARS = 20_000  # of surrounding text, shared among the claims


def fact_check(run: Run, key: str, subject: Subject, document: Document, findings: Findings) -> Findings:
    claims = _with_substance(findings.claims)
    source = Source.of_document(document)
    around = min(500, _PASSAGE_CHARS // (2 * len(claims)))
    entries = [_entry(at, claim, passage_of(source, claim, around), subject) for at, claim in enumerate(claims, 1)]
    context = section("Claims and their passages", untrusted(subject.paper.title, "\n\n".join(entries)))
    answer = run.ask(f"{key}/fact-check", "fact-checker", FactCheck, context, partial(_check, len(claims))).answer
    supported = {ruling.claim for ruling in answer.rulings if ruling.supported}
    kept = _with_substance([claim for at, claim in enumerate(claims, 1) if at in supported])
    return findings.model_copy(update={"claims": kept, "refused": len(claims) - len(kept)})


def _with_substance(claims: list[Claim]) -> list[Claim]:
    if not any(claim.kind is Kind.STATED for claim in claims):
        raise StepFailed("No stated claim passed the checks, so there is no digest.")
    return claims


def _entry(number: int, claim: Claim, passage: str, subject: Subject) -> str:
    lines = [f"Claim {number} ({claim.kind} {claim.topic}): {claim.text}", f"Passage, page {claim.page}: {passage}"]
    lines += [f"The other paper: {p.title}. {p.summary}" for p in subject.neighbours if p.id == claim.related]
    return "\n".join(lines)


def _check(claims: int, answer: FactCheck) -> Iterator[Problem]:
    if sorted(ruling.claim for ruling in answer.rulings) != list(range(1, claims + 1)):
        message = f"there must be exactly one ruling for each of the claims 1 to {claims}"
        yield Problem(path=("rulings",), message=message, phase=Phase.CONSISTENCY)
