"""The turns of an idea's examination."""

from functools import partial

from viva.engine.run import Run
from viva.evidence.passages import read_passages
from viva.evidence.verdicts import Decision, Soundness
from viva.workflows.ideation import checks, contexts, rules
from viva.workflows.ideation.briefs import Brief
from viva.workflows.ideation.case import Case, Sources, cited_refs
from viva.workflows.ideation.schemas import Draft, Review, Rewrite, Validation
from viva.workflows.ideation.verdict import scores_line
from viva.workflows.prior_art.flow import find_prior_art
from viva.workflows.standing import Named, verify_works
from viva.workflows.wording import count


def draft(run: Run, brief: Brief) -> Case:
    sources = Sources(brief, run.private_step(f"{brief.key}/passages", read_passages, brief.papers), run.settings)
    check = partial(checks.check_draft, sources)
    passed = run.ask(f"{brief.key}/draft", "lead-researcher", Draft, contexts.for_draft(sources), check)
    return Case(
        sources, draft=passed.answer, proposal=passed.answer, dropped=len(passed.dropped), gap=passed.answer.gap
    )


def search_prior_art(run: Run, case: Case, name: str) -> None:
    earlier = case.prior_art[-1] if case.prior_art else None
    case.prior_art.append(found := find_prior_art(run, f"{case.key}/{name}", contexts.for_prior_art(case), earlier))
    case.dropped += found.dropped


def review(run: Run, case: Case) -> Decision:
    check = partial(checks.check_remarks, case)
    case.review = case.take(run.ask(f"{case.key}/review", "reviewer", Review, contexts.for_review(case), check))
    case.decision = rules.decide(case.review, case.novelty, run.settings)
    failed = "".join(f" Failed: {name}." for name in rules.failed_items(case.review))
    text = f"{scores_line(case.review)}.{failed} Prior art: {case.novelty}. The rule gives: {case.decision}."
    run.tell(f"{case.key}/decision", text, case.decision)
    return case.decision


def rewrite(run: Run, case: Case) -> Rewrite:
    check = partial(checks.check_rewrite, case)
    passed = run.ask(f"{case.key}/rewrite", "reviewer", Rewrite, contexts.for_rewrite(case), check)
    case.proposal = case.rewrite = case.take(passed)
    return case.rewrite


def validate(run: Run, case: Case) -> None:
    check = partial(checks.check_validation, case)
    passed = run.ask(f"{case.key}/validate", "idea-validator", Validation, contexts.for_validation(case), check)
    case.validation = case.take(passed)
    case.lost_a_patch = any(problem.path[0] == "patches" for problem in passed.dropped)
    if case.soundness is not Soundness.DOWNGRADE:
        for patch in case.validation.patches:
            case.proposal = checks.patched(case.proposal, patch)
        case.applied = case.validation.patches
    applied = f" {count(len(case.applied), 'edit')} applied and audited." if case.applied else ""
    run.tell(f"{case.key}/soundness", f"The rule gives: {case.soundness}.{applied}", case.soundness)


def verify_named_works(run: Run, case: Case) -> None:
    cited = [case.sources.papers[ref.rpartition("#")[0]] for ref in cited_refs(case.proposal)]
    papers = {work.id: work for work in (*cited, *case.closest_works)}
    named = Named(papers=list(papers.values()), recalled=case.proposal.recalled)
    case.standings = run.step(f"{case.key}/works", verify_works, named)
