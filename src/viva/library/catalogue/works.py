"""A record of the catalogue."""

from typing import NamedTuple, Self

from pydantic_core import from_json, to_json

from viva.workspace.papers import Paper


class Work(NamedTuple):
    """A tuple, since millions are made in one import."""

    id: str
    title: str
    authors: list[str]
    abstract: str
    published: str  # as much of an ISO date as is known
    updated: str
    categories: list[str]
    arxiv_id: str | None = None
    doi: str | None = None
    venue: str | None = None
    venue_full: str | None = None  # for arXiv's records, the authors' journal reference
    url: str | None = None
    source: str | None = None  # who made the record, such as `dblp` or `arxiv`
    comment: str | None = None
    origin: str = ""  # the listed file that it came from; empty if it was synced

    @classmethod
    def load(cls, record: bytes) -> Self:
        return cls(*from_json(record))

    def dump(self) -> bytes:
        return to_json(tuple(self))

    @property
    def year(self) -> int | None:
        return int(self.published[:4]) if self.published else None

    @property
    def paper(self) -> Paper:
        return Paper(
            id=self.id,
            title=self.title,
            authors=self.authors,
            summary=" ".join(self.abstract.split()),
            published=self.published,
            venue=self.venue or self.venue_full,
            arxiv_id=self.arxiv_id,
            doi=self.doi,
            primary_category=next(iter(self.categories), None),
            categories=self.categories,
            abs_url=self.url or (f"https://arxiv.org/abs/{self.arxiv_id}" if self.arxiv_id else None),
        )
