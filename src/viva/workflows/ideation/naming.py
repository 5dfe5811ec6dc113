"""Giving each draft its id and slug, and noticing one that repeats an earlier idea."""

from datetime import date
from itertools import count

from pydantic import BaseModel
from rapidfuzz import fuzz, utils

from viva.workspace.files import slugify
from viva.workspace.ideas import idea_files, stored_ideas
from viva.workspace.root import Workspace


class Name(BaseModel):
    idea_id: str
    slug: str
    created: str
    duplicate_of: str | None


def name_drafts(workspace: Workspace, drafts: list[tuple[str, str]]) -> list[Name]:
    earlier = list(stored_ideas(workspace))
    cores = {stored.slug: stored.section("core idea") for stored in earlier}
    slugs = {path.stem.lower() for path in idea_files(workspace)}
    today = date.today()
    ids = (f"idea-{today:%Y%m%d}-{number:02}" for number in count(1))
    free_ids = (idea_id for idea_id in ids if idea_id not in {stored.idea.id for stored in earlier})
    names = []
    for title, core in drafts:
        stem = slugify(title, 80) or "idea"
        slug = next(slug for number in count(1) if (slug := f"{stem}-{number}" if number > 1 else stem) not in slugs)
        twin = next((other for other, text in cores.items() if _is_duplicate(core, text)), None)
        names.append(Name(idea_id=next(free_ids), slug=slug, created=today.isoformat(), duplicate_of=twin))
        slugs.add(slug)
        cores[slug] = core
    return names


def _is_duplicate(core_idea: str, earlier: str) -> bool:
    return fuzz.token_sort_ratio(core_idea, earlier, processor=utils.default_process) >= 85
