"""What `novelty` is asked about."""

import os
import re
import textwrap
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from viva.workspace.errors import BadInput
from viva.workspace.ideas import NoSuchIdea, StoredIdea, find_idea
from viva.workspace.markdown import sections, unescaped
from viva.workspace.root import Workspace
from viva.workspace.seeds import read_seed

MAX_CHARS = 12_000
_MIN_WORDS = 5  # fewer are likelier a mistyped name than a pitch
_PROPOSED = ("problem", "core idea", "approach", "minimum viable experiment")


class Subject(BaseModel):
    title: str
    text: str
    path: str | None = None
    is_idea: bool = False


def read_subject(workspace: Workspace, given: str) -> Subject:
    """An idea by any name, a seed by name, any Markdown or text file, or else the pitch itself."""
    subject = _named(workspace, given.strip()) or Subject(
        title=textwrap.shorten(given, 80, placeholder="…"), text=given
    )
    if len(subject.text.split()) < _MIN_WORDS and len(subject.text.encode()) < 80 and subject.path:
        raise BadInput(f"{subject.path} says too little to search for.", "Describe the problem and the mechanism.")
    if not subject.path and len(given.split()) < _MIN_WORDS and given.isascii():
        raise BadInput(f"There is no idea, seed or file `{given}`.", "Name one, or give the idea in a sentence or two.")
    if len(subject.text) > MAX_CHARS:
        raise BadInput(f"The idea has over {MAX_CHARS:,} characters.", "Give its problem and mechanism in a page.")
    return subject


def _named(workspace: Workspace, name: str) -> Subject | None:
    with suppress(NoSuchIdea):
        stored = find_idea(workspace, name)
        return Subject(title=stored.title, text=_proposed(stored), path=workspace.relative(stored.path), is_idea=True)
    # Unlike Path's own, this test takes any text, such as a pitch that is too long for a file's name.
    places = (Path(name), workspace.root / name, workspace.seeds / name, workspace.seeds / f"{name}.md")
    if not (path := next((place.resolve() for place in places if os.path.isfile(place)), None)):  # noqa: PTH113
        return None
    seed = read_seed(path)
    shown = workspace.relative(path) if path.is_relative_to(workspace.root) else path.name
    is_titled_apart = seed.title != path.stem and seed.title not in seed.text
    return Subject(title=seed.title, text=f"{seed.title}\n\n{seed.text}" if is_titled_apart else seed.text, path=shown)


def _proposed(stored: StoredIdea) -> str:
    parts = [f"{name}: {text}" for name, text in sections(stored.body).items() if name.startswith(_PROPOSED)]
    text = "\n\n".join([stored.title, *parts]) if parts else stored.body
    return unescaped(re.sub(r"\s*\[(E\d+|[^\[\]]*#c\d+)[^\[\]]*\]", "", text))[:MAX_CHARS]
