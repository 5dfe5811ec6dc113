"""Ordering papers by the user's interests, each with its reason."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from viva.library.interests import Interests
from viva.library.rerank import passage
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

if TYPE_CHECKING:
    from viva.library.likeness import Likeness

# About ten CPU-seconds of embedding, if none of them has a vector yet.
_SHORTLIST = 150
# People also skip papers of their own field, so a skip says less than a keep.
_SKIP_WEIGHT = 0.5
# An abstract is more like another abstract than like a note on the same topic: in one workspace, the best matches had
# cosines of 0.7 with papers, and of 0.5 with ideas and seeds. Unweighted, the user's own words would never lead.
_OWN_WORDS_WEIGHT = 1.3
# Only the wording of a reason hangs on these cosines, never the order.
_CLOSE_IN_MEANING = 0.3
_CLOSE_IN_WORDS = 0.05


class Method(StrEnum):
    MEANING = "meaning"
    KEYWORDS = "keywords"
    DATE = "date"


class Suggestion(NamedTuple):
    id: str
    title: str
    byline: str
    reason: str


def suggest(
    workspace: Workspace, papers: list[Paper], interests: Interests, arrivals: set[str]
) -> tuple[list[Suggestion], Method]:
    """All the papers, best first. Keywords order them, and the model orders the best of them again."""
    papers = sorted(papers, key=lambda paper: (paper.published, paper.fetched_at or "", paper.id), reverse=True)
    examples = [example.text for example in (*interests.liked, *interests.skipped)]
    if not examples or not papers:
        return [_suggestion(paper, "newest first: nothing to learn from yet") for paper in papers], Method.DATE

    # An inbox that is already ranked does not wait for numpy.
    from viva.library.likeness import keyword_likeness, likeness

    by_words = _ordered(papers, keyword_likeness([passage(paper) for paper in papers], examples), interests)
    ids = [suggestion.id for suggestion in by_words]
    # The day's arrivals are shown first, so a long backlog must not crowd them out.
    chosen = {*ids[:_SHORTLIST], *[name for name in ids if name in arrivals][:_SHORTLIST]}
    shortlist = [paper for paper in papers if paper.id in chosen]
    found = likeness(workspace, [passage(paper) for paper in shortlist], examples)
    if not found.by_meaning:
        return by_words, Method.KEYWORDS
    rest = [suggestion for suggestion in by_words if suggestion.id not in chosen]
    return _ordered(shortlist, found, interests) + rest, Method.MEANING


def _ordered(papers: list[Paper], found: "Likeness", interests: Interests) -> list[Suggestion]:
    close = _CLOSE_IN_MEANING if found.by_meaning else _CLOSE_IN_WORDS
    weights = [1 if example.paper else _OWN_WORDS_WEIGHT for example in (*interests.liked, *interests.skipped)]
    judged = [_judge(cosines, interests, close) for cosines in (found.cosines * weights).tolist()]
    ranked = sorted(zip(papers, judged, strict=True), key=lambda pair: -pair[1][0])
    return [_suggestion(paper, reason) for paper, (_, reason) in ranked]


def _judge(cosines: list[float], interests: Interests, close: float) -> tuple[float, str]:
    """A score and its reason. The nearest example counts, since an average would blur several interests into none."""
    to_liked, to_skipped = cosines[: len(interests.liked)], cosines[len(interests.liked) :]
    liked, skipped = max(to_liked, default=0.0), max(to_skipped, default=0.0)
    reasons = []
    if liked >= close:
        reasons.append(f"close to {interests.liked[to_liked.index(liked)].label}")
    if skipped >= max(close, liked):
        reasons.append(f"like {interests.skipped[to_skipped.index(skipped)].label}")
    return liked - _SKIP_WEIGHT * skipped, ", but more ".join(reasons) or "not near any seed, idea or paper of yours"


def _suggestion(paper: Paper, reason: str) -> Suggestion:
    return Suggestion(id=paper.id, title=paper.title, byline=paper.byline, reason=reason)
