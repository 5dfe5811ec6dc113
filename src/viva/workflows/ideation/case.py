"""All that is known of one idea as it goes through its examination."""

from dataclasses import dataclass, field
from typing import get_args

from pydantic import BaseModel

from viva.engine.audit import A
from viva.engine.run import Passed
from viva.evidence.prose import CLAIM_REF, Grounds
from viva.evidence.references.results import Status as Verification
from viva.evidence.verdicts import Decision, Novelty, Soundness, status
from viva.workflows.ideation import rules
from viva.workflows.ideation.briefs import Brief
from viva.workflows.ideation.schemas import Draft, Judgement, Patch, Proposal, ProseField, Review, Rewrite, Validation
from viva.workspace.claims import Claim, Kind, claim_ref
from viva.workspace.ideas import Status
from viva.workspace.papers import Paper


class SourceReport(BaseModel):
    name: str
    is_wide: bool
    hits: int = 0
    fault: str | None = None


class Search(BaseModel):
    date: str
    queries: list[str]
    sources: list[SourceReport]
    works: list[Paper]

    @property
    def was_wide(self) -> bool:
        return any(source.is_wide and source.hits and not source.fault for source in self.sources)

    @property
    def coverage(self) -> str:
        return "; ".join(
            f"{source.name} could not be searched ({source.fault})"
            if source.fault
            else f"{source.name} gave {source.hits}"
            for source in self.sources
        )

    def work(self, work_id: str) -> Paper:
        return next(work for work in self.works if work.id == work_id)


class Standing(BaseModel):
    name: str  # a paper's id, or the name of a work that an agent recalled
    status: Verification
    paper: Paper | None  # never what an agent recalled, unless a record agrees
    detail: str


@dataclass(frozen=True)
class PriorArt:
    search: Search
    judgement: Judgement | None
    verdict: Novelty

    @property
    def closest(self) -> list[Paper]:
        return [self.search.work(work.id) for work in self.judgement.works] if self.judgement else []


@dataclass(frozen=True)
class Sources:
    """The digests that an idea may build on, with the papers' own words around each claim."""

    brief: Brief
    passages: dict[str, str]

    @property
    def papers(self) -> dict[str, Paper]:
        return {digested.paper.id: digested.paper for digested in self.brief.papers}

    @property
    def claims(self) -> dict[str, Claim]:
        return {digested.ref(claim): claim for digested in self.brief.papers for claim in digested.claims}

    def grounds(self, works: list[Paper], discussed: str = "") -> Grounds:
        inferred = frozenset(ref for ref, claim in self.claims.items() if claim.kind is Kind.INFERRED)
        return Grounds([*self.papers.values(), *works], self.passages, inferred, discussed)


@dataclass
class Case:
    sources: Sources
    draft: Draft
    proposal: Proposal  # as it stands now
    dropped: int = 0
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
        return [work for checked in self.prior_art for work in checked.closest]

    def take(self, passed: Passed[A]) -> A:
        self.dropped += len(passed.dropped)
        return passed.answer


def cited_refs(proposal: Proposal) -> list[str]:
    """Every claim that a proposal cites, in its prose or its citations, in order."""
    listed = [claim_ref(cited.id, claim) for cited in proposal.citations for claim in cited.claims]
    return list(dict.fromkeys([*CLAIM_REF.findall(" ".join(prose_of(proposal).values())), *listed]))


def prose_of(proposal: Proposal) -> dict[str, str]:
    return {name: getattr(proposal, name) for name in get_args(ProseField)}
