"""Changing keys of `viva.yaml` or of an idea, and leaving the user's comments and layout as they are."""

import re
import textwrap
from dataclasses import replace
from datetime import date
from io import StringIO

from filelock import FileLock
from pydantic_core import to_jsonable_python
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from yaml import BaseLoader, MappingNode, Node, SequenceNode, compose, load, scan
from yaml import YAMLError as NotYaml

from viva.workspace.errors import BadInput
from viva.workspace.files import read_text, write_atomic
from viva.workspace.ideas import Mark, State, StoredIdea, as_yaml
from viva.workspace.root import Workspace

_FRONT_MATTER = re.compile(r"(\ufeff?\s*-{3,}[ \t]*\n)(.*?)^(-{3,}[ \t]*$\n?)", re.DOTALL | re.MULTILINE)


def set_setting(workspace: Workspace, key: str, values: list[str]) -> None:
    path = workspace.root / "viva.yaml"
    yaml, out = YAML(), StringIO()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    with FileLock(workspace.cache("locks") / "settings.lock"):
        text = read_text(path).replace("\u00a0", " ") if path.exists() else ""
        try:
            settings = yaml.load(text)
        except YAMLError as error:
            raise BadInput(f"{path} is not valid YAML.", f"Mend it, so that `{key}` can be saved.") from error
        if settings is None:  # only comments, which the parser drops
            settings = {}
            out.write(text.rstrip() + "\n" if text.strip() else "")
        if isinstance(old := settings.get(key), list):
            # The list is changed in place, since it carries its items' comments.
            for position in reversed([position for position, value in enumerate(old) if value not in values]):
                del old[position]
            old.extend(value for value in values if value not in old)
        else:
            settings[key] = values
        yaml.dump(settings, out)
        write_atomic(path, out.getvalue())


def mark_idea(stored: StoredIdea, state: State, note: str | None = None) -> StoredIdea:
    marks = [*stored.idea.marks, Mark(state=state, note=note or None, date=date.today().isoformat())]
    write_atomic(stored.path, edited_idea(stored.path.read_bytes().decode(), {"marks": marks}))
    return replace(stored, idea=stored.idea.model_copy(update={"marks": marks}))


def edited_idea(text: str, changes: dict[str, object], body: str | None = None) -> str:
    """An idea's file with these keys set (None removes one). Only their text changes: a dump would respell the rest."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")
    found = _FRONT_MATTER.match(text)
    opening, head, closing = found.groups() if found else ("---\n", "", "---\n")
    rest = text[found.end() :] if found else "\n" + text.removeprefix("\ufeff")
    try:
        for key, value in changes.items():
            head = _with_key(head, key, to_jsonable_python(value, exclude_none=True))
        _parsed(head)
    except NotYaml as error:
        hint = "Write it as plain YAML, with one key a line and no anchors."
        raise BadInput(f"The idea's front matter can't take {', '.join(changes)}.", hint) from error
    rest = rest if body is None else "\n" + body.strip("\n") + "\n"
    return f"{opening}{head}{closing}{rest}".replace("\n", line_end)


def _with_key(head: str, name: str, value: object) -> str:
    root = _parsed(head)
    pairs = root.value if isinstance(root, MappingNode) else []
    indent = " " * (pairs[0][0].start_mark.column if pairs else 0)
    entry = "" if value is None else textwrap.indent(as_yaml({name: value}), indent)
    place = next((place for place, (key, _) in enumerate(pairs) if key.value == name), None)
    if place is None:
        return head + entry
    key, old = pairs[place]
    start = _line_start(key)
    end = _content_end(head, _line_start(pairs[place + 1][0]) if place + 1 < len(pairs) else len(head))
    comment, _, after = head[end:].partition("\n")
    if _same(head[start:end], entry):
        return head
    if value and isinstance(value, list) and isinstance(old, SequenceNode) and not old.flow_style:
        first = head.rindex("\n", 0, old.start_mark.index) + 1
        return head[:first] + _with_items(f"{head[first:end]}{comment}\n", value) + after
    if entry.count("\n") == 1:
        return f"{head[:start]}{entry.rstrip()}{comment}\n{after}"
    return head[:start] + (f"{indent}{comment.strip()}\n" if comment.strip() else "") + entry + after


def _with_items(text: str, items: list[object]) -> str:
    """An item that stays keeps its own lines, with their comments."""
    indent = text[: text.index("-")]
    old = re.split(rf"^(?={indent}-\s)", text, flags=re.MULTILINE)[1:]
    new = [textwrap.indent(as_yaml([item]), indent) for item in items]
    return "".join(next((lines for lines in old if _same(lines, item)), item) for item in new)


def _parsed(head: str) -> Node | None:
    node: Node | None = compose(head.replace("\u00a0", " "), BaseLoader)
    return node


def _same(one: str, other: str) -> bool:
    return bool(load(one.replace("\u00a0", " "), BaseLoader) == load(other, BaseLoader))


def _line_start(node: Node) -> int:
    return int(node.start_mark.index - node.start_mark.column)


def _content_end(head: str, limit: int) -> int:
    """Where the last value before `limit` ends. A node's own end lies after the comments that follow it."""
    spans = [(token.start_mark.index, token.end_mark.index) for token in scan(head.replace("\u00a0", " "))]
    return len(head[: max(end for start, end in spans if start < end and start < limit)].rstrip())
