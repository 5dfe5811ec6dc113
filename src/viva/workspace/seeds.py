"""`seeds/*.md`: the user's anchor papers and half-formed ideas."""

import logging
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field

from viva.workspace.errors import BadInput
from viva.workspace.files import Strings, read_markdown
from viva.workspace.markdown import heading
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class _FrontMatter(BaseModel):
    title: str | None = None
    papers: Strings = Field([], validation_alias=AliasChoices("papers", "paper", "arxiv", "arxiv_id"))


class Seed(BaseModel):
    name: str
    title: str
    text: str
    papers: list[str]


def read_seed(path: Path) -> Seed:
    head, text = read_markdown(path, _FrontMatter)
    return Seed(name=path.stem, title=head.title or heading(text) or path.stem, text=text, papers=head.papers)


def read_seeds(workspace: Workspace) -> list[Seed]:
    seeds = []
    for path in sorted(workspace.seeds.glob("[!.]*.md")):
        try:
            seed = read_seed(path)
        except BadInput as error:
            logger.warning("Skipped a seed. %s", error)
            continue
        if path.stem.upper() != "README" and (seed.text or seed.papers or seed.title != path.stem):
            seeds.append(seed)
    return seeds
