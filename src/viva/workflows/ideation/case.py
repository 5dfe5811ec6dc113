"""All that is known of one idea as it goes through its examination."""

from dataclasses import dataclass, field
from typing import get_args

from viva.engine.audit import A
from viva.engine.run import Passed
from viva.evidence.prose import CLAIM_REF, Grounds
from viva.evidence.verdicts import Decision, Novelty, Soundness, status
from viva.workflows.ideation import rules
from viva.workflows.ideation.briefs import Brief
from viva.workflows.ideation.schemas import Patch, Proposal, ProseField, Review, Rewrite, Validation
from viva.workflows.prior_art.records import PriorArt
from viva.workflows.standing import Standing
from viva.workspace.claims import Claim, Kind, claim_ref
from viva.workspace.ideas import Idea, Status
from viva.workspace.papers import Paper
from viva.workspace.settings import Settings


@dataclass(frozen=True)
class Sources:
    """The digests that an idea may build on, with the papers' own words around each claim."""

    brief: Brief
    passages: dict[str, str]
    settings: Settings
    edited: dict[str, str] = field(default_factory=dict)  # the user's own words, by field; no agent may change them
    feedback: str = ""
    other_works: list[Paper] = field(default_factory=list)

    @property
    def papers(self) -> dict[str, Paper]:
        return {digested.paper.id: digested.paper for digested in self.brief.papers}

    @property
    def claims(self) -> dict[str, Claim]:
        return {digested.ref(claim): claim for digested in self.brief.papers for claim in digested.claims}

    def grounds(self, works: list[Paper], discussed: str = "") -> Grounds:
        inferred = frozenset(ref for ref, claim in self.claims.items() if claim.kind is Kind.INFERRED)
        return Grounds([*self.papers.values(), *self.other_works, *works], self.passages, inferred, discussed)


@dataclass(frozen=True)
class Past:
    """What a revised idea keeps from its file."""

    head: Idea = field(default_factory=Idea)
    own_sections: str = ""
    history: str = ""
    kill_criterion: str = ""


@dataclass
class Case:
    sources: Sources
    draft: Proposal
    proposal: Proposal  # as it stands now
    dropped: int = 0
    gap: str | None = None
    past: Past = field(default_factory=Past)
    idea_id: str = ""
    slug: str = ""
    created: str = ""
    duplicate_of: str | None = None
    prior_art: list[PriorArt] = field(default_factory=list)
    review: Review | None = None
    decision: Decision | None = None
    rewrite: Rewrite | None = None
    validation: Validation | None = None
    applied: list[Patch] = field(default_factory=list)
    lost_a_patch: bool = False
    standings: list[Standing] = field(default_factory=list)
    failure: str | None = None
    draft_file: tuple[str, str] | None = None  # its path, and its hash as written
    file: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.sources.brief.key

    @property
    def novelty(self) -> Novelty:
        return self.prior_art[-1].verdict if self.prior_art else Novelty.UNCHECKED

    @property
    def soundness(self) -> Soundness | None:
        return rules.soundness(self.validation) if self.validation else None

    @property
    def status(self) -> Status:
        return Status.REJECTED if self.duplicate_of else status(self.decision, self.novelty, self.soundness)

    @property
    def closest_works(self) -> list[Paper]:
        return [work for found in self.prior_art for work in found.named]

    def take(self, passed: Passed[A]) -> A:
        self.dropped += len(passed.dropped)
        return passed.answer


def cited_refs(proposal: Proposal) -> list[str]:
    """Every claim that a proposal cites, in its prose or its citations, in order."""
    listed = [claim_ref(cited.id, claim) for cited in proposal.citations for claim in cited.claims]
    return list(dict.fromkeys([*CLAIM_REF.findall(" ".join(prose_of(proposal).values())), *listed]))


def prose_of(proposal: Proposal) -> dict[str, str]:
    return {name: getattr(proposal, name) for name in get_args(ProseField)}
