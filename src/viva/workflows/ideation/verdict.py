"""An idea's verdict, in words."""

from viva.evidence.references.results import Status as Verification
from viva.evidence.verdicts import Decision, Novelty, Soundness
from viva.workflows.ideation import rules
from viva.workflows.ideation.case import Case
from viva.workflows.ideation.schemas import Review
from viva.workflows.prior_art.render import novelty_line
from viva.workflows.wording import count
from viva.workspace.ideas import Status


def scores_line(review: Review) -> str:
    return ", ".join(f"{name} {given.score}" for name, given in review.scores.items())


def reason(case: Case) -> str | None:
    """Why an idea is rejected, or still a draft."""
    if case.duplicate_of:
        return f"A duplicate of {case.duplicate_of}."
    if case.novelty is Novelty.COLLISION:
        return novelty_line(case.prior_art[-1])
    if case.review and case.decision is Decision.REJECT:
        failed = rules.failed_items(case.review)
        return " ".join(f"It fails the check “{name}”: {case.review.checklist[name].reason}" for name in failed)
    if case.validation and case.soundness is Soundness.DOWNGRADE:
        fatal = [(name, found) for name, found in case.validation.findings if found.outcome == "fatal"]
        return " ".join(f"It fails the validator's check {name}: {found.reason}" for name, found in fatal)
    if case.status is Status.DRAFT:
        return "Its examination failed; the run's log has the cause." if case.failure else "Not yet examined."
    return None


def headline(case: Case) -> str:
    if why := reason(case):
        return why
    if case.status is Status.UNCHECKED:
        return f"{novelty_line(case.prior_art[-1])} It may have been done already."
    how = "Rewritten after review" if case.rewrite else "Accepted as drafted"
    patches = f", with {count(len(case.applied), 'edit')} by the validator" if case.applied else ""
    return f"{how}{patches}. {novelty_line(case.prior_art[-1])}"


def scores_note(case: Case) -> str:
    if not case.review:
        return ""
    return f"{'The draft’s scores' if case.rewrite else 'Scores'}, of 5: {scores_line(case.review)}."


def open_objections(case: Case) -> list[str]:
    objections = list(case.rewrite.unresolved if case.rewrite else case.review.objections if case.review else [])
    mended = set() if case.lost_a_patch else {patch.check for patch in case.applied}
    findings = case.validation.findings if case.validation else []
    objections += [f"{name}: {f.reason}" for name, f in findings if f.outcome != "holds" and name not in mended]
    for named in case.standings:
        if named.paper and (named.paper.retracted or named.paper.withdrawn):
            objections.append(f"{named.name} was {'retracted' if named.paper.retracted else 'withdrawn'}.")
        elif not named.paper and named.status in (Verification.NOT_FOUND, Verification.MISMATCH):
            objections.append(f"No record agrees with the paper that a model recalled for {named.name}. Look it up.")
    before = case.past.kill_criterion or case.draft.kill_criterion
    if case.proposal.kill_criterion.split() != before.split():
        why = f" {case.rewrite.kill_criterion_change}" if case.rewrite and case.rewrite.kill_criterion_change else ""
        objections.append(f"The kill criterion was changed.{why} Before, it was: {before}")
    return objections
