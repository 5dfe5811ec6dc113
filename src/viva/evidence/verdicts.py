"""The rules that give an idea its decision and its status."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from viva.workspace.ideas import Status
from viva.workspace.settings import Settings

MIN_PAPERS = 3


class Novelty(StrEnum):
    CLEAN = "clean"
    ADJACENT = "adjacent"
    COLLISION = "direct-collision"
    UNCHECKED = "unchecked"


class Decision(StrEnum):
    ACCEPT = "accept"
    IMPROVE = "improve"
    REJECT = "reject"


class Soundness(StrEnum):
    PASS = "pass"
    PATCH = "patch"
    DOWNGRADE = "downgrade"


class Bar(NamedTuple):
    each: int
    total: int

    @classmethod
    def of(cls, settings: Settings) -> "Bar":
        return cls(settings.accept_score, settings.accept_sum)

    def __str__(self) -> str:
        return f"every score {self.each} or more, and a sum of {self.total} or more"


def decision(scores: Sequence[int], passes_checklist: bool, prior_art: Novelty, bar: Bar) -> Decision:
    if prior_art is Novelty.COLLISION or not passes_checklist:
        return Decision.REJECT
    return Decision.ACCEPT if min(scores) >= bar.each and sum(scores) >= bar.total else Decision.IMPROVE


def status(decision: Decision | None, prior_art: Novelty, validated: Soundness | None) -> Status:
    if decision is Decision.REJECT or prior_art is Novelty.COLLISION or validated is Soundness.DOWNGRADE:
        return Status.REJECTED
    if not decision or not validated:
        return Status.DRAFT
    if prior_art is Novelty.UNCHECKED:
        return Status.UNCHECKED
    return Status.ACCEPTED if decision is Decision.ACCEPT else Status.REVISED
