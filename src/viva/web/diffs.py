"""How one answer differs from another, field by field and word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, Literal

from pydantic import BaseModel

from viva.engine.audit import Json

_AROUND = 12  # the unchanged words shown on each side of a change
_ALIKE = 0.5  # texts that share less read better whole than as a confetti of words


class Span(BaseModel):
    kind: Literal["same", "removed", "added"]
    text: str


class Change(BaseModel):
    field: str
    spans: list[Span]


def changes(before: Json, after: Json) -> list[Change]:
    texts = {name: (_text(before.get(name, "")), _text(after.get(name, ""))) for name in before | after}
    return [
        Change(field=name, spans=[span for span in _spans(old, new) if span.text])
        for name, (old, new) in texts.items()
        if old != new
    ]


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return " · ".join(f"{name}: {_text(part)}" for name, part in value.items())
    if isinstance(value, list):
        return ("\n" if any(isinstance(item, dict) for item in value) else "; ").join(map(_text, value))
    return str(value).strip()


def _spans(before: str, after: str) -> Iterator[Span]:
    old, new = (re.findall(r"\s*\S+", text) for text in (before, after))
    matcher = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new], autojunk=False)
    if matcher.ratio() < _ALIKE:
        yield from (Span(kind="removed", text=before), Span(kind="added", text=after))
        return
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        words = new[start:end]
        if tag == "equal":
            shown = [*words[:_AROUND], " […]", *words[-_AROUND:]] if len(words) > 3 * _AROUND else words
            yield Span(kind="same", text="".join(shown))
        else:
            yield Span(kind="removed", text="".join(old[old_start:old_end]))
            yield Span(kind="added", text="".join(words))
