"""A CSL-JSON file: a list of items, or a single one."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from viva.library.bibliography.entries import Parsed, Places, Unreadable
from viva.sources.csl import Item
from viva.sources.reference import Place
from viva.workspace.errors import BadInput, describe

_BETWEEN = re.compile(r"[\s,]*")


def read(path: Path, text: str) -> Iterator[Parsed]:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).", "Export it again.") from error
    except (RecursionError, ValueError) as error:
        raise BadInput(f"{path} is not CSL-JSON.", "Export it again.") from error
    places = Places(text)
    if isinstance(whole, dict):
        if whole.keys() & {"title", "type", "DOI"}:
            yield _entry(whole, places.at(0, len(text)))
        return
    end = text.index("[") + 1
    for item in whole:
        gap = _BETWEEN.match(text, end)
        start = gap.end() if gap else end
        _, end = json.JSONDecoder().raw_decode(text, start)
        yield _entry(item, places.at(start, end))


def _entry(item: object, place: Place) -> Parsed:
    if not isinstance(item, dict):
        return Unreadable(place=place, reason="it is not a JSON object")
    try:
        return Item.model_validate(item).reference().model_copy(update={"place": place})
    except ValidationError as error:
        return Unreadable(key=str(item.get("id", "")), place=place, reason=describe(error))
