"""A digest that is only `notes.md` and `gaps.md`, as Dr. Heidi writes it."""

import re
from collections.abc import Iterator
from pathlib import Path

from viva.workspace.files import read_text
from viva.workspace.markdown import sections

NOTES, GAPS = "notes.md", "gaps.md"
_TOPICS = {"problem": "problem", "method": "method", "key results": "result", "limitations": "limitation"}
_ITEM = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+|\n\s*\n", re.MULTILINE)
# Such a label is a model's word alone, so it is not passed on.
_LABEL = re.compile(r"^[#* -]*(?:author.stated|observed)\b[^:\n]{0,30}(?::[* ]*|$)", re.IGNORECASE | re.MULTILINE)
_MAX_ITEMS = 8  # for one topic
_MAX_CHARS = 700


def set_aside(path: Path) -> Path:
    """Where such a file is kept once Viva has digested the paper."""
    return path.with_suffix(".earlier.md")


def has_notes(folder: Path) -> bool:
    """Notes without gaps are the user's own, and no digest."""
    return all(_source(folder / name).is_file() for name in (NOTES, GAPS))


def read_notes(folder: Path) -> Iterator[tuple[str, str]]:
    """Each point with its topic. The open questions come from `gaps.md`, which often differs from the notes' list."""
    for heading, text in sections(read_text(_source(folder / NOTES))).items():
        for start, topic in _TOPICS.items():
            if heading.startswith(start):
                yield from ((topic, point) for point in _points(text))
    yield from (("question", point) for point in _points(read_text(_source(folder / GAPS))))


def _source(path: Path) -> Path:
    return set_aside(path) if set_aside(path).exists() else path


def _points(text: str) -> list[str]:
    bare = re.sub(r"^#.*$", "", _LABEL.sub("\n", text), flags=re.MULTILINE).replace("**", "")
    points = (" ".join(item.split()) for item in _ITEM.split(bare))
    worded = [point for point in points if len(point.split()) > 2]
    return [p if len(p) <= _MAX_CHARS else f"{p[:_MAX_CHARS].rpartition(' ')[0]}…" for p in worded[:_MAX_ITEMS]]
