"""What the four agents answer. None of them gives a verdict: `rules` computes those."""

from typing import Literal

from pydantic import Field

from viva.engine.audit import Answer, Part, Text
from viva.workflows.standing import Recalled
from viva.workflows.wording import spoken_lines

Role = Literal["method-inspiration", "gap-source", "baseline", "enabling-technique", "data-source"]
ProseField = Literal[
    "title",
    "pitch",
    "problem",
    "core_idea",
    "approach",
    "why_now",
    "contribution",
    "data",
    "baselines",
    "metric",
    "expected_signal",
    "compute",
    "kill_criterion",
    "risks",
    "not_to_be_confused_with",
]


class Cited(Part):
    id: Text
    """The paper's id."""
    role: Role
    claims: list[str] = Field(min_length=1)
    """The claims of that paper which the idea uses, such as "c3"."""
    note: Text
    """What the idea takes from it, in 20 words at most."""


class Proposal(Part):
    title: Text
    """Plain and specific, 12 words at most."""
    pitch: Text
    """One sentence of 35 words at most that a colleague in a neighbouring field would follow."""
    problem: Text
    """What fails today and for whom, from the cited claims. 70 words."""
    core_idea: Text
    """The hypothesis, the mechanism, and why it should work. 80 words."""
    approach: Text
    """Three or four numbered steps, one a line, concrete enough to start on. 120 words."""
    why_now: Text
    """What the cited papers newly make possible. 35 words."""
    contribution: Text
    """What the field would know afterwards. 35 words."""
    data: Text
    """The minimum viable experiment: its data or setting. 40 words."""
    baselines: Text
    """The strongest simple alternative, and the control that isolates the mechanism. 40 words."""
    metric: Text
    """The main measure, with its sample size. 30 words."""
    expected_signal: Text
    """The effect that you expect, and the grounds for its size. 45 words."""
    compute: Text
    """Compute, equipment and time. 20 words."""
    kill_criterion: Text
    """The measurable result that would make you drop the idea. 35 words."""
    risks: Text
    """The two or three likeliest ways to fail, one a line starting with "- ". 60 words."""
    not_to_be_confused_with: Text
    """The nearest existing approach, and the difference. 40 words."""
    citations: list[Cited]
    """At least three distinct papers from those given, the gap's own among them."""
    recalled: list[Recalled] = Field(max_length=6)
    """Each method, model or data set that the proposal names from your own knowledge. Code looks them up."""
    venue: str
    """The one of the researcher's venues that fits best. Empty if they name none."""


class Draft(Proposal, Answer):
    """Draft one research idea from one of the gaps offered."""

    gap: Text
    """The gap that it starts from, such as "paper-id#c9"."""

    def speech(self) -> list[str]:
        return spoken_lines(self.pitch, self.core_idea, f"The kill criterion: {self.kill_criterion}")


class Rewrite(Proposal, Answer):
    """Rewrite the proposal so that it meets your review's objections, and stays the same idea."""

    changes: list[Text] = Field(min_length=1)
    """What you changed and why, one short sentence each."""
    unresolved: list[Text]
    """Objections that the rewrite does not meet, 30 words each. They are read first, so they must stand alone."""
    mechanism_changed: bool
    """Whether the central mechanism now differs, so that prior art must be searched again."""
    kill_criterion_change: str
    """Empty if the kill criterion is word for word the same. Else, in 25 words, why and whether it is now weaker."""

    def speech(self) -> list[str]:
        return spoken_lines(*self.changes[:4])


class Revision(Proposal, Answer):
    """Revise the researcher's proposal in the light of their feedback or results.

    Change what that calls for, fill in what is missing, and keep the rest word for word. If their results go against
    the hypothesis, say so, and don't rescue it by weakening the kill criterion.
    """

    changes: list[Text] = Field(max_length=6)
    """What you changed and why, one short sentence each."""

    def speech(self) -> list[str]:
        return spoken_lines(self.pitch, *self.changes[:4])


class Item(Part):
    reason: Text
    """One sentence."""
    passes: bool


class Score(Part):
    reason: Text
    """One or two sentences."""
    score: int = Field(ge=1, le=5)


class Review(Answer):
    """Review this proposal."""

    assessment: Text
    """The idea's real strength and its main weakness, in 60 words at most."""
    objections: list[Text] = Field(max_length=4)
    """What must change, most serious first, 40 words each at most."""
    not_already_done: Item
    falsifiable: Item
    non_trivial: Item
    has_experiment: Item
    has_stakeholder: Item
    novelty: Score
    impact: Score
    feasibility: Score

    @property
    def checklist(self) -> dict[str, Item]:
        return {
            "not already done": self.not_already_done,
            "falsifiable": self.falsifiable,
            "non-trivial": self.non_trivial,
            "has an experiment": self.has_experiment,
            "has a stakeholder": self.has_stakeholder,
        }

    @property
    def scores(self) -> dict[str, Score]:
        return {"Novelty": self.novelty, "Impact": self.impact, "Feasibility": self.feasibility}

    def speech(self) -> list[str]:
        return spoken_lines(self.assessment, *self.objections[:3])


class Finding(Part):
    reason: Text
    """What you checked and what you found, in 45 words at most."""
    outcome: Literal["holds", "fixable", "fatal"]


Weakness = Literal[
    "vague-implementation", "wrong-data", "missing-baseline", "unrealistic-assumption", "too-much-compute"
]


class Concern(Part):
    kind: Weakness
    reason: Text
    """In 35 words at most."""
    outcome: Literal["fixable", "fatal"]


class Patch(Part):
    check: Literal["C1", "C2", "C3", "C4", "C5", Weakness]
    field: ProseField
    old: Text
    """Words that stand exactly once in that field, copied exactly."""
    new: str
    """What replaces them."""


class Validation(Answer):
    """Check that this proposal holds together, and patch what can be patched."""

    c1: Finding
    """Its claims fit what the cited papers can do."""
    c2: Finding
    """The benchmark measures the property."""
    c3: Finding
    """No circularity."""
    c4: Finding
    """The expected signal is grounded."""
    c5: Finding
    """Risks and approach agree."""
    concerns: list[Concern] = Field(max_length=3)
    """Practical faults that none of the five covers. Often there are none."""
    patches: list[Patch] = Field(max_length=8)
    """The smallest edits that mend the fixable findings. A finding without one stays on top as an open objection."""

    @property
    def findings(self) -> list[tuple[str, Finding | Concern]]:
        checks = [("C1", self.c1), ("C2", self.c2), ("C3", self.c3), ("C4", self.c4), ("C5", self.c5)]
        return [*checks, *((concern.kind, concern) for concern in self.concerns)]

    def speech(self) -> list[str]:
        return spoken_lines(*(f"{name}, {found.outcome}. {found.reason}" for name, found in self.findings))
