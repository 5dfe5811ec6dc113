"""`queries/*.yaml`: the groups of keywords and categories that the scout follows."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from viva.workspace.errors import BadInput, describe
from viva.workspace.files import Strings, as_list, read_yaml
from viva.workspace.root import Workspace
from viva.workspace.settings import Section

CATEGORY = re.compile(r"[a-z]+(-[a-z]+)?(\.[a-z]+(-[a-z]+)?|\.?\*)?", re.IGNORECASE)


def _filled(value: object) -> object:
    """A dash with nothing after it is no item."""
    items = as_list(value)
    return [item for item in items if item is not None and str(item).strip()] if isinstance(items, list) else items


Items = Annotated[Strings, BeforeValidator(_filled)]


class Filters(Section):
    min_year: int | None = Field(None, ge=1900, le=2999)
    drop_title_contains: Items = Field(default_factory=list)
    require_abstract_match: bool = True


class Group(Section):
    name: str = Field(min_length=1)
    label: str = ""
    keywords: Items = Field(default_factory=list)
    categories: Items = Field(default_factory=list)

    @field_validator("categories")
    @classmethod
    def _split(cls, written: list[str]) -> list[str]:
        categories = [category for item in written for category in re.findall(r"[^\s,;]+", item)]
        for category in categories:
            if not CATEGORY.fullmatch(category):
                raise ValueError(f"`{category}` is not an arXiv category such as cs.LG")
        return categories

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not self.keywords and not self.categories:
            raise ValueError("it needs keywords, categories or both")
        return self


class _Layout(Section):
    updated: str = ""  # Dr. Heidi dates its query files
    groups: Annotated[list[Any], BeforeValidator(_filled)] = Field(default_factory=list)
    filters: Filters = Filters()


@dataclass(frozen=True)
class BrokenGroup:
    name: str
    reason: str


@dataclass(frozen=True)
class QueryFile:
    path: Path
    groups: list[Group | BrokenGroup]
    filters: Filters


def query_files(workspace: Workspace) -> list[Path]:
    found = workspace.queries.glob("[!.]*")
    return sorted(path for path in found if path.suffix.lower() in (".yaml", ".yml"))


def read_queries(path: Path) -> QueryFile:
    """Read a query file. A faulty group spoils only itself."""
    layout = read_yaml(path, _Layout)
    groups = [_read_group(data, f"{path.stem} #{number}") for number, data in enumerate(layout.groups, 1)]
    if not groups:
        raise BadInput(f"{path} has no groups.", "docs/scout.md describes this file.")
    return QueryFile(path, groups, layout.filters)


def _read_group(data: object, place: str) -> Group | BrokenGroup:
    if not isinstance(data, dict):
        return BrokenGroup(place, "A group needs a name, with keywords or categories under it.")
    try:
        return Group.model_validate(data)
    except ValidationError as error:
        return BrokenGroup(str(data.get("name") or place), f"{describe(error)}.")
