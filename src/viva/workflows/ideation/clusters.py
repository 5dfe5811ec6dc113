"""Grouping the gaps of all digests into themes, and dealing each draft a few gaps from a theme of its own."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from viva.library.embeddings import Matrix
from viva.library.likeness import likeness
from viva.workflows.ideation.choosing import fit, recency
from viva.workflows.ideation.earlier import idea_text, leaning
from viva.workspace.claims import Claim, DigestedPaper
from viva.workspace.files import sha256
from viva.workspace.ideas import StoredIdea
from viva.workspace.root import Workspace

_GAPS_OFFERED = 4  # a choice, since many a stated limitation is too dull to build on
_GAPS_CLUSTERED = 400  # some seconds of embedding, the first time
_USUAL_CLUSTER, _LARGEST_CLUSTER = 3, 8
_SAME_PAPER = 0.8  # two gaps of one paper share its vocabulary, which makes them look more alike than they are
# The cosines at which two texts are unrelated, and at which they are on one theme.
_SPAN_BY_MEANING, _SPAN_BY_KEYWORDS = (0.25, 0.6), (0.03, 0.25)
_CAPITALISED = re.compile(r"\b[\w-]*[A-Z][\w-]*(?:['’]s)?")
_NAMED_IN = 3  # claims of one paper
# Other tools' notes list this remark among the limitations, and its copies would make the tightest cluster of all.
_NO_GAP = re.compile(r"\bno\b[\w\s\"“]{0,30}limitations?\W+section", re.IGNORECASE)


@dataclass(frozen=True)
class Gap:
    paper: DigestedPaper
    claim: Claim

    @property
    def ref(self) -> str:
        return self.paper.ref(self.claim)

    @property
    def source(self) -> str:
        return self.paper.paper.id

    @property
    def text(self) -> str:
        return f"{self.claim.text} {self.paper.paper.title}"

    @property
    def theme(self) -> str:
        """Without the names that its paper keeps using, by which gaps would cluster by paper and not by subject."""

        def unless_a_name(word: re.Match[str]) -> str:
            stem = re.sub("['’]s$", "", word[0])
            return "" if sum(stem in claim.text for claim in self.paper.claims) >= _NAMED_IN else word[0]

        return _CAPITALISED.sub(unless_a_name, self.claim.text)


@dataclass(frozen=True)
class Steer:
    """What one draft should be about. A seed weighs more than a scope, since the draft is to develop it."""

    text: str
    is_seed: bool


def deal(
    workspace: Workspace, papers: list[DigestedPaper], earlier: list[StoredIdea], steers: list[Steer]
) -> list[list[Gap]]:
    """A hand for each steer, or fewer hands if there are fewer gaps than that."""
    worth = _worth(papers, earlier)
    gaps = [Gap(paper, claim) for paper in papers for claim in paper.claims if claim.is_gap]
    gaps = _shortlist([gap for gap in gaps if not _NO_GAP.search(gap.claim.text)], worth, steers)
    if not gaps:
        return []
    dealer = _Dealer(workspace, gaps, len(steers))
    merit = np.array([worth[gap.ref] for gap in gaps], np.float32) + dealer.leanings(earlier)
    return [dealer.deal(merit + dealer.fit(steer)) for steer in steers[: len(gaps)]]


def cluster(cosines: Matrix, wanted: int) -> list[list[int]]:
    """Average linkage down to `wanted` clusters, of which none may grow so large as to be about everything."""
    groups = {place: [place] for place in range(len(cosines))}
    links, sizes = cosines.astype(float), np.ones(len(cosines))
    np.fill_diagonal(links, -np.inf)
    while len(groups) > wanted:
        allowed = np.where(np.add.outer(sizes, sizes) <= _LARGEST_CLUSTER, links, -np.inf)
        kept, merged = divmod(int(allowed.argmax()), len(links))
        if allowed[kept, merged] == -np.inf:
            break
        links[kept] = links[:, kept] = np.average(links[[kept, merged]], axis=0, weights=sizes[[kept, merged]])
        links[merged] = links[:, merged] = -np.inf
        sizes[kept] += sizes[merged]
        groups[kept] += groups.pop(merged)
    return list(groups.values())


def _worth(papers: list[DigestedPaper], earlier: list[StoredIdea]) -> dict[str, float]:
    """By each claim's ref. Recent is better, and a gap or a paper that an earlier idea began from is worse."""
    used = {stored.idea.gap for stored in earlier if stored.idea.gap}
    mined = {ref.rpartition("#")[0] for ref in used}
    recent = recency(papers)
    return {
        paper.ref(claim): 0.3 * recent[paper.paper.id]
        - 0.2 * (paper.paper.id in mined)
        - 2 * (paper.ref(claim) in used)
        for paper in papers
        for claim in paper.claims
    }


def _shortlist(gaps: list[Gap], worth: dict[str, float], steers: list[Steer]) -> list[Gap]:
    """Thousands of gaps are too slow to embed, so each steer picks its share by keywords."""
    if len(gaps) <= _GAPS_CLUSTERED:
        return gaps
    gaps = sorted(gaps, key=lambda gap: sha256(gap.ref))  # so that ties don't all go to the first few papers
    topics = list(dict.fromkeys(steer.text for steer in steers))
    chosen: dict[str, Gap] = {}
    for topic in topics:
        scored = zip(gaps, fit(topic, [gap.text for gap in gaps]), strict=True)
        ranked = sorted(scored, key=lambda pair: -2 * pair[1] - worth[pair[0].ref])
        chosen |= {gap.ref: gap for gap, _ in ranked[: _GAPS_CLUSTERED // len(topics)]}
    return list(chosen.values())


class _Dealer:
    """No cluster is dealt twice, and those near a hand that was dealt go to the back. A gap is known by its place."""

    def __init__(self, workspace: Workspace, gaps: list[Gap], hands: int) -> None:
        self.workspace, self.gaps = workspace, gaps
        self.texts = [gap.theme for gap in gaps]
        sources = np.array([gap.source for gap in gaps])
        found = likeness(workspace, self.texts, self.texts)
        self.span = _SPAN_BY_MEANING if found.by_meaning else _SPAN_BY_KEYWORDS
        # A vague gap is a little like every other, and would gather a cluster that has no theme.
        vagueness = found.cosines.mean(axis=1) - found.cosines.mean()
        cosines = found.cosines - np.add.outer(vagueness, vagueness)
        cosines[sources[:, None] == sources] *= _SAME_PAPER
        self.near = self._nearness(cosines)
        self.clusters = cluster(cosines, max(hands, len(gaps) // _USUAL_CLUSTER))
        self.dealt: list[int] = []

    def fit(self, steer: Steer) -> Matrix:
        if not steer.text.strip():
            return np.zeros(len(self.gaps), np.float32)
        by_words = np.array(fit(steer.text, [gap.text for gap in self.gaps]), np.float32)
        return (3 if steer.is_seed else 1.5) * (by_words + self._near_to([steer.text])[:, 0])

    def leanings(self, earlier: list[StoredIdea]) -> Matrix:
        """Towards the nearest idea that the user pursues, and away from the nearest that died."""
        judged = [stored for stored in earlier if leaning(stored)]
        pulls = self._near_to([idea_text(stored) for stored in judged]) * [leaning(stored) for stored in judged]
        return np.asarray(pulls.max(axis=1, initial=0) + pulls.min(axis=1, initial=0), np.float32)

    def deal(self, merit: Matrix) -> list[Gap]:
        times = Counter(self.gaps[place].source for place in self.dealt)
        repeats = np.array([times[gap.source] for gap in self.gaps], np.float32)
        merit = merit - 0.1 * repeats - 0.5 * self.near[:, self.dealt].max(axis=1, initial=0)
        best = max(self.clusters, key=lambda members: self._promise(members, merit))
        self.clusters.remove(best)
        hand = self._hand(best, merit)
        self.dealt += hand
        return [self.gaps[place] for place in hand]

    def _promise(self, members: list[int], merit: Matrix) -> float:
        """A cluster is worth its hand's gaps, and more if they are on one theme and several papers share it."""
        hand = self._hand(members, merit)
        papers = len({self.gaps[place].source for place in hand})
        kinds = len({self.gaps[place].claim.kind for place in hand})
        unity = [self.near[one, other] for one in hand for other in hand if one < other]
        return float(merit[hand].mean() + 2 * np.mean(unity or [0]) + 0.2 * min(papers, 3) + 0.1 * (kinds + len(hand)))

    def _hand(self, members: list[int], merit: Matrix) -> list[int]:
        """Kinds are mixed: what authors concede is sound but often dull, and what a reader infers the reverse."""
        hand: list[int] = []

        def value(place: int) -> float:
            gap, held = self.gaps[place], [self.gaps[other] for other in hand]
            is_new_paper = all(gap.source != other.source for other in held)
            is_new_kind = all(gap.claim.kind is not other.claim.kind for other in held)
            return float(merit[place] + self.near[place, hand or members].mean() + 0.5 * (is_new_paper + is_new_kind))

        while len(hand) < min(_GAPS_OFFERED, len(members)):
            hand.append(max((place for place in members if place not in hand), key=value))
        return hand

    def _near_to(self, others: list[str]) -> Matrix:
        return self._nearness(likeness(self.workspace, self.texts, others).cosines)

    def _nearness(self, cosines: Matrix) -> Matrix:
        """From 0 to 1 by either method, so that it can be weighed against other things."""
        return np.interp(cosines, self.span, (0, 1)).astype(np.float32)
