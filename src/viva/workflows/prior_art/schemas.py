"""What the novelty-checker answers."""

from typing import Annotated, Literal

from pydantic import Field

from viva.engine.audit import Answer, Part, Text
from viva.workflows.wording import spoken_lines

Query = Annotated[str, Field(min_length=2, max_length=120)]
Fit = Literal["same", "related", "different"]


class Aspect(Part):
    gist: Text = Field(max_length=400)
    """One sentence, as the abstract of the paper that you are looking for would put it."""
    queries: list[Query] = Field(min_length=1, max_length=5)
    """Two to four plain words each. A service returns only papers that have them all."""


class Queries(Answer):
    """Split the idea into its parts, and write the searches that would find a paper which has already done it."""

    problem: Aspect
    """With two or three queries."""
    mechanism: Aspect
    """With four or five queries."""
    evaluation: Aspect
    """With one or two queries."""

    @property
    def all(self) -> list[str]:
        return list(dict.fromkeys([*self.mechanism.queries, *self.problem.queries, *self.evaluation.queries]))

    @property
    def gist(self) -> str:
        return f"{self.problem.gist} {self.mechanism.gist}"

    def speech(self) -> list[str]:
        return [f"The mechanism: {self.mechanism.gist}", f"I will search for: {'; '.join(self.all)}."]


class WebFind(Part):
    title: Text = Field(max_length=300)
    link: str = Field(max_length=300)
    """Its arXiv id, DOI or address."""


class QueriesAndFinds(Queries):
    """Split the idea into its parts, and write the searches that would find a paper which has already done it.

    If you can search the web, look for that paper there too, with short queries that don't give the idea away.
    """

    web_finds: list[WebFind] = Field(max_length=5)
    """The closest papers that a web search showed you just now. None from memory."""


class PriorWork(Part):
    id: Text
    """The id of one of the works found."""
    quote: Text
    """The sentence of its abstract or text that shows the overlap, copied exactly."""
    shared: Text
    """What it has in common with the idea, in 25 words at most."""
    differs: Text
    """What the idea has that it lacks, in 25 words at most, or "Nothing of substance."."""
    problem: Fit
    mechanism: Fit
    """With the same problem and the same mechanism, the idea is rejected as already done."""
    evaluation: Fit

    @property
    def is_the_idea(self) -> bool:
        return self.problem == self.mechanism == "same"


class Judgement(Answer):
    """Compare the idea, part with part, with the works that the searches found."""

    works: list[PriorWork] = Field(max_length=3)
    """The closest ones, closest first. None if none overlaps."""
    summary: Text
    """What these works leave of the idea, and what the search may have missed. 50 words at most."""

    def speech(self) -> list[str]:
        return spoken_lines(self.summary, *(f"{work.id}: “{work.quote}”" for work in self.works[:2]))


class FirstJudgement(Judgement):
    """Compare the idea, part with part, with the works that the searches found.

    You may ask for one more round. Do so only if it could change the outcome.
    """

    more_queries: list[Query] = Field(max_length=4)
    """If the searches missed the idea's area, or these abstracts show better terms. Two to four words each."""
    read_in_full: list[str] = Field(max_length=2)
    """The ids of works that may be the same idea, where the abstract leaves that open."""
