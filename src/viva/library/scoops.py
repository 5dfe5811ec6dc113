"""The scoop watch: papers that came after a live idea, and may overlap it."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import BaseModel

from viva.library.identity import names, squash
from viva.library.rerank import passage
from viva.workspace.ideas import Idea, StoredIdea, stored_ideas
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

PRIOR_ART = "prior-art"  # stands in a paper's `matched_groups`, as if a scout's group had found it

# benchmarks/scoops.py measures these. Each bar is the likeness needed with no query matched, one, and two or more.
_BAR_IN_MEANING = (0.65, 0.60, 0.55)
_BAR_IN_WORDS = (0.26, 0.22, 0.18)
# Embedding is slow, so a paper must first match a query or share this much of the idea's wording.
_WORTH_EMBEDDING = 0.12
_FEWEST_TERMS = 40  # between texts much shorter than an abstract, two common words would count as a likeness
_TELLING_TITLE = 25  # letters; a shorter title can stand in a text by chance


class WatchedIdea(NamedTuple):
    slug: str
    core: str
    queries: list[str]
    since: str  # ISO 8601 in UTC, or empty if the file does not say
    text: str  # all of it, to tell which papers it names


class Alert(BaseModel):
    id: str
    title: str
    idea: str
    queries: list[str]  # those of the idea's that the paper matches
    likeness: float
    by_meaning: bool

    @property
    def reason(self) -> str:
        matched = ", ".join(f"“{query}”" for query in self.queries)
        return f"may overlap your idea {self.idea}" + (matched and f" (matches {matched})")

    @property
    def margin(self) -> float:
        bars = _BAR_IN_MEANING if self.by_meaning else _BAR_IN_WORDS
        return self.likeness - bars[min(len(self.queries), len(bars) - 1)]


def watched_ideas(workspace: Workspace) -> list[WatchedIdea]:
    return [
        WatchedIdea(one.slug, _core(one), one.idea.queries, _made(one.idea), f"{one.idea}\n{one.body}".lower())
        for one in stored_ideas(workspace)
        if one.is_live
    ]


def alerts(workspace: Workspace, ideas: list[WatchedIdea], papers: list[Paper]) -> list[Alert]:
    """The clearest first. Each pair is judged alone, so the scout and the inbox agree whatever else they hold."""
    found = [alert for alert in candidates(workspace, ideas, papers) if alert.margin >= 0]
    return sorted(found, key=lambda alert: -alert.margin)


def candidates(workspace: Workspace, ideas: list[WatchedIdea], papers: list[Paper]) -> list[Alert]:
    papers = [paper for paper in papers if any(_is_news(paper, idea) for idea in ideas)]
    if not papers:
        return []
    # A command with nothing to compare does not wait for numpy or the index.
    from viva.library.embeddings import vectors
    from viva.library.ranking import term_counts

    terms = [set(count) for count in term_counts([passage(paper) for paper in papers])]
    found = []
    for idea in ideas:
        core, *asked = map(set, term_counts([idea.core, *idea.queries]))
        # Two spellings of one query count once.
        queries = {frozenset(words): query for query, words in zip(idea.queries, asked, strict=True) if words}
        for paper, has in zip(papers, terms, strict=True):
            matched = [query for words, query in queries.items() if words <= has]
            shared = len(core & has) / math.sqrt(max(len(core), _FEWEST_TERMS) * max(len(has), _FEWEST_TERMS))
            if (matched or shared >= _WORTH_EMBEDDING) and _is_news(paper, idea) and not _is_named(paper, idea):
                known = {"id": paper.id, "title": paper.title, "idea": idea.slug}
                found.append((idea, paper, Alert(**known, queries=matched, likeness=shared, by_meaning=False)))
    texts = [text for idea, paper, _ in found for text in (idea.core, passage(paper))]
    if texts and (rows := vectors(workspace, texts)) is not None:
        for (_, _, alert), cosine in zip(found, (rows[::2] * rows[1::2]).sum(axis=1).tolist(), strict=True):
            alert.likeness, alert.by_meaning = cosine, True
    return [alert for _, _, alert in found]


def _core(stored: StoredIdea) -> str:
    """Without the problem, which the whole field shares. The pitch is the plain paragraph above the first section."""
    opening = re.split(r"^## ", stored.body, maxsplit=1, flags=re.MULTILINE)[0]
    pitch = [line for line in opening.splitlines() if line and not line.startswith(("#", "*"))]
    gist = " ".join([*pitch, stored.section("core idea")]).strip() or stored.body
    return f"{stored.title}. " + re.sub(r" ?\[E\d[^\]]*\]", "", gist)


def _made(idea: Idea) -> str:
    """`created` is only a day. The id of the run that made it that day has the local time too."""
    with suppress(ValueError):
        started = datetime.strptime((idea.run or "")[:15], "%Y%m%d-%H%M%S")
        if started.isoformat().startswith(idea.created or ""):
            return started.astimezone(UTC).isoformat()[:19]
    with suppress(ValueError):
        return datetime.fromisoformat(idea.created or "").astimezone(UTC).isoformat()[:19]
    return ""


def _is_news(paper: Paper, idea: WatchedIdea) -> bool:
    is_scouted = paper.matched_groups[:1] != [PRIOR_ART]
    return is_scouted and (paper.fetched_at or "") >= idea.since


def _is_named(paper: Paper, idea: WatchedIdea) -> bool:
    if any(re.search(rf"(?<!\w){re.escape(name.lower())}(?:v\d+)?(?!\w)", idea.text) for name in names(paper)):
        return True
    return len(title := squash(paper.title)) >= _TELLING_TITLE and title in squash(idea.text)
