"""What the reader of each format yields."""

from pydantic import BaseModel

from viva.sources.reference import Place, Reference


class Unreadable(BaseModel):
    key: str = ""
    place: Place
    reason: str


Parsed = Reference | Unreadable


class Places:
    """Turns offsets into places. Ask in the order of the text, so that each line is counted once."""

    def __init__(self, text: str) -> None:
        self._text, self._start, self._line = text, 0, 1

    def at(self, start: int, end: int) -> Place:
        self._line += self._text.count("\n", self._start, start)
        self._start = start
        return Place(line=self._line, start=start, end=end)

    def of(self, part: str, after: Place | None) -> Place:
        start = self._text.index(part, after.end if after else 0)
        return self.at(start, start + len(part))
