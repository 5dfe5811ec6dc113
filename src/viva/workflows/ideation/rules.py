"""The agents' findings as verdicts. `evidence.verdicts` holds the rules that an audit applies again."""

from rapidfuzz import fuzz, utils

from viva.evidence.verdicts import Bar, Decision, Novelty, Soundness, decision
from viva.workflows.ideation.schemas import Proposal, Review, Rewrite, Validation
from viva.workspace.settings import Settings

# Likeness of wording, of 100. Unrelated paragraphs on one topic reach about 55.
_SAME_MECHANISM = 70


def failed_items(review: Review) -> list[str]:
    return [name for name, item in review.checklist.items() if not item.passes]


def decide(review: Review, prior_art: Novelty, settings: Settings) -> Decision:
    scores = [given.score for given in review.scores.values()]
    return decision(scores, not failed_items(review), prior_art, Bar.of(settings))


def soundness(validation: Validation) -> Soundness:
    outcomes = {finding.outcome for _, finding in validation.findings}
    if "fatal" in outcomes:
        return Soundness.DOWNGRADE
    return Soundness.PATCH if "fixable" in outcomes or validation.patches else Soundness.PASS


def mechanism_changed(draft: Proposal, rewrite: Rewrite) -> bool:
    """The reviewer's word is taken when it says yes, and checked when it says no."""
    return rewrite.mechanism_changed or _likeness(draft.core_idea, rewrite.core_idea) < _SAME_MECHANISM


def _likeness(one: str, other: str) -> float:
    return fuzz.token_set_ratio(one, other, processor=utils.default_process)
