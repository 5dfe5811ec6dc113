"""Corrections to one CSL-JSON item. JSON has no comments, so what can't be put right stays unmarked."""

import json
import re
from collections.abc import Iterator

from viva.evidence.references.fix.corrections import Correction, Edit
from viva.evidence.references.fix.ids import spellings

_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*")\s*:\s*')


def edits(item: str, correction: Correction) -> Iterator[Edit]:
    members = dict(_members(item))
    values = _values(correction)
    if "title" in values and "subtitle" in members:
        values["subtitle"] = ""
    for name, value in values.items():
        text, opening = json.dumps(value, ensure_ascii=False), item.index("{") + 1
        yield Edit(*members[name], text) if name in members else Edit(opening, opening, f'"{name}": {text}, ')
    for wrong, right in correction.ids.items():
        for name, (start, end) in members.items():
            old = json.loads(item[start:end])
            is_a_link = name not in ("id", "citation-key", "abstract") and isinstance(old, str)
            if is_a_link and (found := next(spellings(wrong, old), None)):
                new = old.replace(found[0], right) if right or name == "note" else ""
                yield Edit(start, end, json.dumps(new, ensure_ascii=False))


def _values(correction: Correction) -> dict[str, object]:
    right = correction.values
    names = [one.model_dump() if one.given else {"literal": one.family} for one in correction.people]
    values: dict[str, object] = {
        "title": right.get("title"),
        "container-title": right.get("venue"),
        "author": "authors" in right and names,
        "issued": "year" in right and {"date-parts": [[int(right["year"])]]},
    }
    return {name: value for name, value in values.items() if value}


def _members(item: str) -> Iterator[tuple[str, tuple[int, int]]]:
    end = 0
    while key := _KEY.match(item, end):
        _, end = json.JSONDecoder().raw_decode(item, key.end())
        yield json.loads(key[1]), (key.end(), end)
