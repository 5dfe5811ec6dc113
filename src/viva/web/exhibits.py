"""The papers and marks that a turn brings on stage. They are known by their shape, and any other shape is passed by."""

from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from viva.engine.events import Event, Settled, Stepped
from viva.web.records import CitedClaim, Mark, PaperInPlay, Work
from viva.workspace.claims import Claim

Shape = TypeVar("Shape", bound=BaseModel)


class _Digest(BaseModel):
    paper: Work
    claims: list[Claim]


class _Mention(BaseModel):
    id: str
    role: str = "closest prior work"
    claims: list[str] = []


class _Judged(BaseModel):
    reason: str
    outcome: str | None = None
    passes: bool | None = None
    score: int | None = None

    @property
    def result(self) -> str:
        if self.passes is not None:
            return "holds" if self.passes else "fails"
        return self.outcome or str(self.score or "")


class Exhibits:
    """What the steps of a run recorded about papers. The library may have changed since, so it is not asked."""

    def __init__(self, events: list[Event]) -> None:
        records = list(_records([event.result for event in events if isinstance(event, Stepped)]))
        self._titles = {work.id: work.title for work in _shaped(Work, [each for each in records if "title" in each])}
        digests = _shaped(_Digest, [each for each in records if "claims" in each])
        self._claims = {f"{digest.paper.id}#{claim.id}": claim for digest in digests for claim in digest.claims}

    def named_in(self, event: Settled) -> list[PaperInPlay]:
        answer = event.answer or {}
        mentions = [*_shaped(_Mention, answer.get("citations")), *_shaped(_Mention, answer.get("works"))]
        return [self._in_play(mention) for mention in mentions]

    def _in_play(self, mention: _Mention) -> PaperInPlay:
        refs = [f"{mention.id}#{claim.rpartition('#')[2]}" for claim in mention.claims]
        claims = [CitedClaim(ref=ref, **self._claims[ref].model_dump()) for ref in refs if ref in self._claims]
        title = self._titles.get(mention.id, mention.id)
        return PaperInPlay(id=mention.id, title=title, role=mention.role, claims=claims)


def opened_by(event: Stepped) -> list[PaperInPlay]:
    works = _shaped(Work, [_field(event, "paper")])
    return [PaperInPlay(id=work.id, title=work.title, role="being read") for work in works]


def found_by(event: Stepped) -> list[Work]:
    return list(_shaped(Work, _field(event, "works")))


def marks_of(event: Settled, lines: list[str]) -> list[Mark]:
    """A mark is made with the line that opens with its name, such as `C1, holds.`, or else at once."""
    marks, openings = [], [text.partition(",")[0].lower() for text in lines]
    for name, value in (event.answer or {}).items():
        for judged in _shaped(_Judged, [value]):
            line = openings.index(name) if name in openings else 0
            if judged.result:
                marks.append(Mark(name=name, result=judged.result, reason=judged.reason, line=line))
    return marks


def _field(event: Stepped, name: str) -> Any:
    return event.result.get(name) if isinstance(event.result, dict) else None


def _shaped(shape: type[Shape], values: Any) -> Iterator[Shape]:
    for value in values if isinstance(values, list) else []:
        try:
            yield shape.model_validate(value)
        except ValidationError:
            continue


def _records(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _records(item)
