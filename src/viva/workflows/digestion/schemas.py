"""What the digester and the fact-checker answer."""

from typing import Literal

from pydantic import Field

from viva.engine.audit import Answer, Part


class Stated(Part):
    topic: Literal["problem", "method", "result", "limitation", "question"]
    """`limitation` and `question` are for what the authors themselves concede or leave to future work."""
    quote: str
    """One unbroken run of the paper's text, copied exactly: a sentence or two, 70 words at most."""
    text: str = Field(min_length=10)
    """What the quote says, in about 22 plain words that stand alone. Every number in it must be in the quote."""


class Inferred(Part):
    topic: Literal["limitation", "question"]
    quote: str
    """The passage that prompted it, copied exactly: a sentence or two, 70 words at most."""
    text: str = Field(min_length=10)
    """Your own view, in about 25 words that stand alone. Every number in it must be in the quote."""


class Connection(Part):
    paper: str
    """The id of one of the listed library papers."""
    quote: str
    """The passage of the paper being read that the connection rests on, copied exactly."""
    text: str = Field(min_length=10)
    """How the two papers bear on each other, in about 20 words."""


class Reading(Answer):
    """Read this text, and give the claims that a researcher should keep from it.

    Code looks for every quote in the paper. Use quotation marks inside `text` only around the paper's own words.
    """

    stated: list[Stated]
    """What the authors say."""
    inferred: list[Inferred]
    """Limitations and open questions that you see and they don't state."""
    connections: list[Connection]
    """Two at most, and none unless it is of real use."""
    withdrawn: list[int]
    """The numbers of inferred claims from earlier parts that this part answers or disproves."""

    def speech(self) -> list[str]:
        first_of_topic = {claim.topic: claim.text for claim in reversed(self.stated)}
        lines = [*reversed(first_of_topic.values()), *(f"My own view: {claim.text}" for claim in self.inferred[:1])]
        return lines or ["This part adds nothing to the notes."]


class Ruling(Part):
    claim: int
    """The claim's number."""
    reason: str
    """One short sentence. For a refusal, what the claim says that the passage does not."""
    supported: bool


class FactCheck(Answer):
    """Rule on each claim, from the passage beside it."""

    rulings: list[Ruling]
    """Exactly one for each claim."""

    def speech(self) -> list[str]:
        refusals = [f"Claim {ruling.claim}: {ruling.reason}" for ruling in self.rulings if not ruling.supported]
        return [f"{len(self.rulings) - len(refusals)} of {len(self.rulings)} claims hold.", *refusals[:5]]
