"""The closing summary of ideation."""

from viva.engine.events import Outcome
from viva.evidence.prose import short_name
from viva.workflows.ideation import verdict
from viva.workflows.ideation.case import Case, cited_refs
from viva.workflows.wording import count, spoken_lines
from viva.workspace.claims import Kind
from viva.workspace.ideas import Status


def summarise(cases: list[Case], undrafted: list[str], asked_for: int) -> Outcome:
    survivors = [case for case in cases if case.status not in (Status.REJECTED, Status.DRAFT)]
    rejected = [case for case in cases if case.status is Status.REJECTED]
    failures = undrafted + [f"{case.file} is not fully examined. {case.failure}" for case in cases if case.failure]
    if (missing := asked_for - len(cases) - len(undrafted)) > 0:
        failures.append(f"{count(missing, 'idea')} could not be drafted: the digests hold too few gaps. Digest more.")
    lines = [f"Of {count(len(cases), 'idea')}, {len(survivors)} survived. Rejected: {len(rejected)}."]
    for case in [*survivors, *rejected]:
        lines += [
            f"{case.status.title()}: {case.proposal.title}",
            *(f"  {line}" for line in spoken_lines(*_details(case))),
        ]
    ideas = [
        {
            "slug": case.slug,
            "title": case.proposal.title,
            "pitch": case.proposal.pitch,
            "status": case.status,
            "prior_art": case.novelty,
            "reason": verdict.reason(case),
            "file": case.file,
        }
        for case in cases
    ]
    return Outcome(outputs=[case.file for case in cases], failures=failures, summary=lines, details={"ideas": ideas})


def _details(case: Case) -> list[str]:
    if case.status is Status.REJECTED:
        return [verdict.headline(case), case.file, *case.notes]
    claims = [case.sources.claims[ref] for ref in cited_refs(case.proposal)]
    stated = sum(claim.kind is Kind.STATED for claim in claims)
    papers = dict.fromkeys(short_name(case.sources.papers[c.id]) or c.id for c in case.proposal.citations)
    evidence = (
        f"Evidence: {count(stated, 'matched quote')} and {len(claims) - stated} inferred, from {', '.join(papers)}."
    )
    closest = [f"Closest prior work: {c.paper.title} ({c.paper.id})." for c in case.prior_art[-1].closest[:1]]
    objections = f"{count(len(verdict.open_objections(case)), 'open objection')}. {verdict.scores_note(case)}"
    return [case.proposal.pitch, verdict.headline(case), evidence, *closest, objections, case.file, *case.notes]
