"""Reading the files that users edit, and writing files so that a crash leaves the old one or the new one."""

import hashlib
import json
import os
import re
import unicodedata
import uuid
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from frontmatter.default_handlers import YAMLHandler
from pydantic import BaseModel, BeforeValidator, ValidationError

from viva.workspace.errors import BadInput, VivaError, describe

Record = TypeVar("Record", bound=BaseModel)


def as_list(value: object) -> object:
    """People write one value, or nothing, where a list is usual."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


Strings = Annotated[list[str], BeforeValidator(as_list)]


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the records to type, since YAML takes `2604.09330` for a float and loses a digit."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text (byte {error.start}).", "Save it as UTF-8.") from error
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.") from error


def read_yaml(path: Path, record: type[Record]) -> Record:
    return validate(path, _parse_yaml(path, read_text(path)), record)


def read_json(path: Path, record: type[Record]) -> Record:
    try:
        return validate(path, json.loads(read_text(path)), record)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).", "Mend or restore it.") from error


def read_markdown(path: Path, record: type[Record]) -> tuple[Record, str]:
    """Return a Markdown file's front matter, which may be absent, and its body."""
    text = read_text(path).strip()
    handler = YAMLHandler()
    try:
        head, body = handler.split(text) if handler.detect(text) else ("", text)
    except ValueError as error:
        raise BadInput(f"{path}: its front matter never ends.", "Close it with a line of `---`.") from error
    return validate(path, _parse_yaml(path, head), record), body.strip()


def validate(path: Path, data: object, record: type[Record]) -> Record:
    try:
        return record.model_validate(data)
    except ValidationError as error:
        raise BadInput(f"{path}: {describe(error)}.", "docs/formats.md describes this file.") from error


def _parse_yaml(path: Path, text: str) -> object:
    try:
        # Text pasted from a web page has no-break spaces, which YAML takes for letters.
        return yaml.load(text.replace("\u00a0", " "), _TextLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "Indent with spaces, and put a value that holds quotes or colons inside single quotes."
        raise BadInput(f"{path}{line}: not valid YAML ({error.problem}).", hint) from error
    except yaml.YAMLError as error:
        raise BadInput(f"{path} is not valid YAML: it holds control characters.", "Save it as UTF-8.") from error


def write_atomic(path: Path, content: str | bytes) -> None:
    scratch = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise WriteFailed(path, error) from error
    finally:
        if scratch.exists():
            scratch.unlink()


class WriteFailed(VivaError):
    """The disk refused a write. It says nothing about the work, which can be tried again."""

    def __init__(self, path: Path, error: OSError) -> None:
        super().__init__(f"{path} can't be written: {error.strerror}.", "Mend that, and run the command again.")


def write_json(path: Path, record: BaseModel) -> None:
    write_atomic(path, record.model_dump_json(indent=2, exclude_none=True) + "\n")


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def slugify(text: str, limit: int = 60) -> str:
    """Lower-case ASCII words joined by hyphens, cut at a word. Empty if the text has none."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    slug = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))
    return slug if len(slug) <= limit else slug[: limit + 1].rsplit("-", 1)[0][:limit]


def write_unless_edited(path: Path, text: str, as_written: str | None = None) -> Path:
    """Write to `path` if it is free or still has the hash `as_written`, and otherwise beside it. Return where."""
    target, number = path, 1
    while target.exists() and content_hash(target) not in (sha256(text), as_written):
        target = path.with_suffix(f".new{number if number > 1 else ''}{path.suffix}")
        number += 1
    write_atomic(target, text)
    return target


def content_hash(path: Path) -> str:
    """Git may turn line ends into CRLF on checkout, which is no edit."""
    return sha256(path.read_bytes().replace(b"\r\n", b"\n"))
