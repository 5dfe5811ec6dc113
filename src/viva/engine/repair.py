"""Asking an agent for the failing parts of its answer alone, and putting them in place."""

import json
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, create_model

from viva.engine.audit import Answer, Json, Unreadable, item_of
from viva.engine.events import Problem, Remedy
from viva.engine.prompts import section


class _Replacement(BaseModel):
    index: int
    item: Any


@dataclass(frozen=True)
class Repair:
    schema: type[Answer]
    data: Json
    problems: list[Problem]

    @property
    def fields(self) -> list[str]:
        """The fields to be written again whole."""
        if any(not problem.path for problem in self.problems):
            return list(self.schema.model_fields)
        return list(dict.fromkeys(str(problem.path[0]) for problem in self.problems if not item_of(problem)))

    @property
    def items(self) -> dict[str, set[int]]:
        """The failing items of the other fields."""
        items: dict[str, set[int]] = {}
        for field, index in filter(None, map(item_of, self.problems)):
            if field not in self.fields:
                items.setdefault(field, set()).add(index)
        return items

    def instruction(self) -> str:
        how = (
            "For a list, give each failing item again under its index (from 0), or leave the item out to withdraw it. "
            if self.items
            else ""
        )
        return section("The answer so far", json.dumps(self.data, indent=1, ensure_ascii=False)) + section(
            "What to do now",
            "Code checked that answer, and refused these parts:",
            "\n".join(f"- {problem}" for problem in self.problems),
            f"Give only those parts again; the rest is kept. {how}"
            "Say less rather than pad, and never put a different source under a statement that you can't support.",
        )

    def reply_schema(self) -> type[BaseModel]:
        known = self.schema.model_fields
        wanted: dict[str, Any] = {name: (known[name].annotation, known[name]) for name in self.fields}
        for name in self.items:
            (item,) = get_args(known[name].annotation)
            entry = create_model(f"New{name.title()}", index=(int, ...), item=(item, ...))
            wanted[name] = (list[entry], Field(description=known[name].description))
        return create_model("Repair", **wanted)

    def apply(self, reply: Json) -> tuple[Json, list[Problem]]:
        """Return the answer with the reply's parts in it, and the problems of the items that the agent withdrew."""
        data = self.data | {name: reply[name] for name in self.fields if name in reply}
        withdrawn: set[tuple[str, int]] = set()
        for name, failing in self.items.items():
            new = {entry.index: entry.item for entry in _replacements(reply, name) if entry.index in failing}
            withdrawn |= {(name, index) for index in failing - new.keys()}
            data[name] = [new.get(at, old) for at, old in enumerate(data[name]) if (name, at) not in withdrawn]
        return data, [p.model_copy(update={"remedy": Remedy.DROP}) for p in self.problems if item_of(p) in withdrawn]


def _replacements(reply: Json, name: str) -> list[_Replacement]:
    try:
        return TypeAdapter(list[_Replacement]).validate_python(reply.get(name))
    except ValidationError as error:
        raise Unreadable(f"`{name}` is not a list of objects with `index` and `item`") from error
