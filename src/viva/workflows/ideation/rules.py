"""The agents' findings as verdicts. `evidence.verdicts` holds the rules that an audit applies again."""

from rapidfuzz import fuzz, utils

from viva.evidence.verdicts import Bar, Decision, Novelty, Soundness, decision
from viva.workflows.ideation.schemas import Judgement, Proposal, Review, Rewrite, Validation
from viva.workspace.settings import Settings

# Likeness of wording, of 100. Unrelated paragraphs on one topic reach about 55.
_SAME_MECHANISM = 70


def novelty(judgement: Judgement | None, *, searched_widely: bool, lost_a_work: bool) -> Novelty:
    """A collision can be proved from any source. Its absence needs a wide one, and no doubt left over."""
    if judgement and any(work.relation == "same" for work in judgement.works):
        return Novelty.COLLISION
    if not judgement or not searched_widely or lost_a_work:
        return Novelty.UNCHECKED
    return Novelty.ADJACENT if judgement.works else Novelty.CLEAN


def failed_items(review: Review) -> list[str]:
    return [name for name, item in review.checklist.items() if not item.passes]


def decide(review: Review, prior_art: Novelty, settings: Settings) -> Decision:
    scores = [given.score for given in review.scores.values()]
    return decision(scores, not failed_items(review), prior_art, Bar.of(settings))


def soundness(validation: Validation) -> Soundness:
    outcomes = {finding.outcome for finding in validation.findings.values()}
    if "fatal" in outcomes:
        return Soundness.DOWNGRADE
    return Soundness.PATCH if "fixable" in outcomes or validation.patches else Soundness.PASS


def mechanism_changed(draft: Proposal, rewrite: Rewrite) -> bool:
    """The reviewer's word is taken when it says yes, and checked when it says no."""
    return rewrite.mechanism_changed or _likeness(draft.core_idea, rewrite.core_idea) < _SAME_MECHANISM


def _likeness(one: str, other: str) -> float:
    return fuzz.token_set_ratio(one, other, processor=utils.default_process)
