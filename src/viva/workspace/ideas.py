"""An idea's file under `ideas/`."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from viva.workspace.errors import BadInput
from viva.workspace.files import Strings, as_list, read_markdown
from viva.workspace.markdown import heading, sections
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

EVIDENCE_LINE = re.compile(
    r"^- \*\*(?P<label>E\d+)\*\* (?P<text>.*) \((?:p\. (?P<page>\d+), )?`(?P<ref>[^`]+)`\)[ \t]*$", re.MULTILINE
)


class Status(StrEnum):
    ACCEPTED = "accepted"
    REVISED = "revised"
    UNCHECKED = "unchecked"
    REJECTED = "rejected"
    DRAFT = "draft"


class State(StrEnum):
    PURSUING = "pursuing"
    PARKED = "parked"
    DROPPED = "dropped"


class Mark(BaseModel):
    """What the user decided to do with an idea, whatever its examiners said."""

    state: State
    note: str | None = None
    date: str | None = None


class NoSuchIdea(BadInput):
    pass


class Citation(BaseModel):
    id: str = Field(validation_alias=AliasChoices("id", "arxiv"))
    role: str | None = None
    note: str | None = None
    claims: Strings = []


class Idea(BaseModel):
    """The front matter. Keys that Viva doesn't know are kept, and so is a status of another tool's."""

    model_config = ConfigDict(extra="allow")

    id: str | None = None
    slug: str | None = None
    status: str = Status.DRAFT
    target_venue: str | None = None
    created: str | None = None
    run: str | None = None
    gap: str | None = None
    seed: str | None = None
    reason: str | None = None  # why it was rejected, or is still a draft
    queries: Strings = []  # its prior-art searches, which the scout goes on watching
    written: str | None = None  # a hash of each section as Viva wrote it, to tell the user's edits
    citations: Annotated[list[Citation], BeforeValidator(as_list)] = []
    marks: Annotated[list[Mark], BeforeValidator(as_list)] = []  # oldest first

    @property
    def mark(self) -> Mark | None:
        return self.marks[-1] if self.marks else None

    def markdown(self, body: str) -> str:
        head = self.model_dump(mode="json", exclude_none=True, exclude=None if self.marks else {"marks"})
        return f"---\n{as_yaml(head | {'target_venue': self.target_venue})}---\n\n{body}"


def as_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_IdDumper, sort_keys=False, allow_unicode=True, width=120)


class _IdDumper(yaml.SafeDumper):
    """PyYAML quotes `2604.09330`, but not `1e5`, which other readers take for a number too."""


_IdDumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "'" if text[:1].isdigit() else None),
)


@dataclass(frozen=True)
class StoredIdea:
    idea: Idea
    body: str
    path: Path

    @property
    def slug(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.section("title") or heading(self.body) or self.slug

    @property
    def is_live(self) -> bool:
        is_rejected = self.idea.status == Status.REJECTED or self.path.parent.name == "_rejected"
        return not is_rejected and not (self.idea.mark and self.idea.mark.state is State.DROPPED)

    def section(self, name: str) -> str:
        return sections(self.body).get(name, "")

    @property
    def labels(self) -> dict[str, str]:
        """The claim that each of E1, E2, ... stands for."""
        return {found["label"]: found["ref"] for found in EVIDENCE_LINE.finditer(self.body)}

    def with_refs(self, text: str) -> str:
        """A piece of this file, citing claims as agents do: `[E1]` becomes `[paper#c3]`."""
        labels = self.labels

        def expanded(inside: re.Match[str]) -> str:
            return re.sub(r"(E\d+)(?:, inferred)?", lambda found: labels.get(found[1], f"{found[1]}#c0"), inside[0])

        return re.sub(r"\[E\d+[^\[\]]*\]", expanded, text) if labels else text


def idea_path(workspace: Workspace, slug: str, status: Status) -> Path:
    folder = {Status.REJECTED: "_rejected", Status.DRAFT: "_draft"}.get(status, "")
    return workspace.ideas / folder / f"{slug}.md"


def idea_files(workspace: Workspace) -> list[Path]:
    found = (path for pattern in ("*.md", "_draft/*.md", "_rejected/*.md") for path in workspace.ideas.glob(pattern))
    return sorted(path for path in found if path.stem.upper() not in ("README", "INDEX") and path.name[0] != ".")


def find_idea(workspace: Workspace, name: str) -> StoredIdea:
    """By its slug, its id or its path."""
    files = idea_files(workspace)
    found = [path for path in files if name in (path.stem, path.name, workspace.relative(path))]
    found = found or [path for path in files if os.path.realpath(name) == os.path.realpath(path)]
    found = found or [stored.path for stored in stored_ideas(workspace) if stored.idea.id == name]
    if not found:
        raise NoSuchIdea(f"There is no idea `{name}`.", "`viva idea list` shows them.")
    if len(found) > 1:
        raise BadInput(f"`{name}` names {' and '.join(map(workspace.relative, found))}.", "Give the path of one.")
    return StoredIdea(*read_markdown(found[0], Idea), found[0])


def stored_ideas(workspace: Workspace) -> Iterator[StoredIdea]:
    """Every idea, drafts and rejected ones too. A damaged file is reported, and spoils only itself."""
    for path in idea_files(workspace):
        try:
            yield StoredIdea(*read_markdown(path, Idea), path)
        except BadInput as error:
            logger.warning("Skipped an idea. %s", error)
