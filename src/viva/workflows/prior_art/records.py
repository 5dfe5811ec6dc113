"""What a search for prior art came to."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from viva.evidence.verdicts import Novelty
from viva.workflows.prior_art.schemas import PriorWork
from viva.workspace.papers import Paper


class SourceReport(BaseModel):
    name: str
    is_wide: bool
    hits: int = 0
    fault: str | None = None
    remark: str | None = None

    def __str__(self) -> str:
        if self.fault:
            return f"{self.name} could not be searched ({self.fault})"
        return f"{self.name} gave {self.hits}" + (f" ({self.remark})" if self.remark else "")


class Search(BaseModel):
    """One round."""

    date: str
    queries: list[str]
    sources: list[SourceReport]
    works: list[Paper]
    unverified: list[str] = []  # titles from the web that no record confirms

    @property
    def was_wide(self) -> bool:
        return any(source.is_wide and source.hits and not source.fault for source in self.sources)

    @property
    def coverage(self) -> str:
        return "; ".join(map(str, self.sources)) or "no source is set"


@dataclass(frozen=True)
class Closest:
    paper: Paper
    judged: PriorWork
    quote: str  # in the source's own wording
    page: int | None  # None for the abstract


@dataclass
class PriorArt:
    rounds: list[Search]
    closest: list[Closest] = field(default_factory=list)
    summary: str = ""
    is_judged: bool = False
    dropped: int = 0
    unread: list[str] = field(default_factory=list)  # works whose full text was asked for, and could not be had

    @property
    def works(self) -> dict[str, Paper]:
        return {work.id: work for search in self.rounds for work in search.works}

    @property
    def queries(self) -> list[str]:
        return list(dict.fromkeys(query for search in self.rounds for query in search.queries))

    @property
    def collisions(self) -> list[Paper]:
        return [close.paper for close in self.closest if close.judged.is_the_idea]

    @property
    def named(self) -> list[Paper]:
        """The closest works, and any other that the summary cites."""
        cited = [work for name, work in self.works.items() if name in self.summary or name in self.unread]
        return list({work.id: work for work in (*(close.paper for close in self.closest), *cited)}.values())

    @property
    def verdict(self) -> Novelty:
        """A collision can be proved from any source. Its absence needs a wide one, and no doubt left over."""
        if self.collisions:
            return Novelty.COLLISION
        # A work that was dropped proves no collision, but may have been one.
        if not self.is_judged or not self.rounds[0].was_wide or self.dropped:
            return Novelty.UNCHECKED
        return Novelty.ADJACENT if self.closest else Novelty.CLEAN
