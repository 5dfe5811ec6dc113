"""Giving each draft its id and slug, and noticing one that repeats an earlier idea."""

import re
from datetime import date
from itertools import count

from pydantic import BaseModel

from viva.library.likeness import keyword_likeness, likeness
from viva.workspace.files import slugify
from viva.workspace.ideas import idea_files, stored_ideas
from viva.workspace.root import Workspace

# Set on the core ideas of 10 real ideas, a model-written paraphrase of each, and 5 other ideas on the same topics:
#                  paraphrases    different ideas
#   by meaning     0.55 to 0.82   up to 0.66
#   by keywords    0.10 to 0.24   up to 0.15
#   their sum      0.70 to 0.98   up to 0.80
# The ranges overlap. A repeat that is missed is still examined, but a draft that is dropped is lost, so each
# threshold lies above all the different ideas. Titles are left out, since they bring ideas on one topic closer.
_SAME_BY_MEANING, _SAME_BY_KEYWORDS, _SAME_BY_BOTH = 0.75, 0.2, 0.84
_NOT_THE_IDEA = re.compile(r"\[[^\]]*\]|^Hypothesis:|[*`]")  # citations and markup


class Name(BaseModel):
    idea_id: str
    slug: str
    created: str
    duplicate_of: str | None  # a phrase that names the match


def name_drafts(workspace: Workspace, drafts: list[tuple[str, str]]) -> list[Name]:
    earlier = list(stored_ideas(workspace))
    known = [(stored.slug, stored.title, stored.section("core idea")) for stored in earlier]
    slugs = {path.stem.lower() for path in idea_files(workspace)}
    today = date.today()
    ids = (f"idea-{today:%Y%m%d}-{number:02}" for number in count(1))
    free_ids = (idea_id for idea_id in ids if idea_id not in {stored.idea.id for stored in earlier})
    names = []
    for title, core in drafts:
        stem = slugify(title, 80) or "idea"
        slug = next(slug for number in count(1) if (slug := f"{stem}-{number}" if number > 1 else stem) not in slugs)
        twin = _twin(workspace, core, known)
        names.append(Name(idea_id=next(free_ids), slug=slug, created=today.isoformat(), duplicate_of=twin))
        slugs.add(slug)
        known.append((slug, title, core))
    return names


def _twin(workspace: Workspace, core: str, known: list[tuple[str, str, str]]) -> str | None:
    if not known:
        return None
    draft, *others = [_NOT_THE_IDEA.sub("", text) for text in [core, *(text or title for _, title, text in known)]]
    found = likeness(workspace, [draft], others)
    scores = found.cosines[0]
    if found.by_meaning:
        both = scores + keyword_likeness([draft], others).cosines[0]
        is_same = (scores >= _SAME_BY_MEANING) | (both >= _SAME_BY_BOTH)
    else:
        is_same = scores >= _SAME_BY_KEYWORDS
    if not is_same.any():
        return None
    nearest = int((scores * is_same).argmax())
    slug, title, _ = known[nearest]
    return f"{slug} (“{' '.join(title.split())}”, likeness {scores[nearest]:.2f})"
