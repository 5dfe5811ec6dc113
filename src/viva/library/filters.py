"""Narrowing a search by date and category."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import tantivy

from viva.workspace.errors import BadInput

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


@dataclass(frozen=True)
class Filters:
    """Both dates are included, and any one of the categories is enough."""

    since: str | None = None
    until: str | None = None
    categories: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for text in (self.since, self.until):
            if text is not None:
                first_day(text)
        if self.since and self.until and self.since[: len(self.until)] > self.until:
            raise BadInput(f"No date is both since {self.since} and until {self.until}.", "Swap the two.")
        for category in self.categories:
            from viva.workspace.queries import CATEGORY  # slow to load, and most searches name no category

            if not CATEGORY.fullmatch(category):
                raise BadInput(f"`{category}` is not an arXiv category.", "Write it like cs.LG, or cs.* for all of cs.")

    def narrow(self, query: tantivy.Query, schema: tantivy.Schema) -> tantivy.Query:
        """A paper dated only by year or month passes if any of its days does."""
        tests, number = [], tantivy.FieldType.Unsigned
        if days := span(self.since or ""):
            tests.append(tantivy.Query.range_query(schema, "last_day", number, lower_bound=days[0]))
        if days := span(self.until or ""):
            tests.append(tantivy.Query.range_query(schema, "first_day", number, upper_bound=days[1]))
        if self.categories:
            keys = [_category_key(category.rstrip(".*")) for category in self.categories]
            tests.append(tantivy.Query.term_set_query(schema, "keys", keys))
        clauses = [query, *(tantivy.Query.const_score_query(test, 0) for test in tests)]
        return tantivy.Query.boolean_query([(tantivy.Occur.Must, clause) for clause in clauses]) if tests else query


def first_day(text: str) -> date:
    """The start of the year, month or day that a user typed."""
    try:
        return date.fromisoformat(f"{text}-01-01"[:10] if _DATE.fullmatch(text) else "")
    except ValueError as error:
        raise BadInput(f"`{text}` is not a date.", "Write it like 2025, 2025-03 or 2025-03-14.") from error


@lru_cache(maxsize=4096)
def span(text: str) -> tuple[int, int] | None:
    """The first and last day that the start of an ISO date may mean, as numbers such as 20250314."""
    if not (found := _DATE.match(text)):
        return None
    year, month, day = found.groups()
    return int(f"{year}{month or '01'}{day or '01'}"), int(f"{year}{month or '12'}{day or '31'}")


@lru_cache(maxsize=4096)
def category_keys(*categories: str) -> frozenset[str]:
    """Each category, and its archive."""
    return frozenset(_category_key(name) for whole in categories for name in (whole, whole.partition(".")[0]))


def _category_key(category: str) -> str:
    return f"category {category.lower()}"
