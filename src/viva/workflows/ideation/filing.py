"""Naming ideas, dropping duplicates, and putting each file in the folder of its status."""

from datetime import date
from itertools import count

from pydantic import BaseModel

from viva.engine.run import Run
from viva.evidence.verdicts import Bar
from viva.workflows.ideation import rules, verdict
from viva.workflows.ideation.case import Case
from viva.workflows.ideation.render import render
from viva.workspace.files import content_hash, sha256, slugify, write_unless_edited
from viva.workspace.ideas import Status, idea_files, idea_path, stored_ideas
from viva.workspace.root import Workspace


class Name(BaseModel):
    idea_id: str
    slug: str
    created: str
    duplicate_of: str | None


class Filed(BaseModel):
    path: str
    kept_draft: str | None = None


def file_drafts(run: Run, cases: list[Case]) -> list[Case]:
    names = run.step("names", name_drafts, [(case.draft.title, case.draft.core_idea) for case in cases])
    for case, name in zip(cases, names, strict=True):
        case.idea_id, case.slug, case.created = name.idea_id, name.slug, name.created
        case.duplicate_of = name.duplicate_of
        if not case.duplicate_of:
            text = render(case, run.log.id, Bar.of(run.settings))
            path = run.step(f"{case.key}/file-draft", write_idea, case.slug, Status.DRAFT, text, None).path
            case.draft_file = (path, sha256(text))
            papers = ", ".join(dict.fromkeys(cited.id for cited in case.draft.citations))
            run.tell(
                f"{case.key}/drafted", f"The draft passes the checks. It rests on {papers}.", None, case.draft.title
            )
    return cases


def file_result(run: Run, case: Case) -> None:
    filed = run.step(
        f"{case.key}/file",
        write_idea,
        case.slug,
        case.status,
        render(case, run.log.id, Bar.of(run.settings)),
        case.draft_file,
    )
    case.file = filed.path
    if filed.kept_draft:
        case.notes.append(f"You edited {filed.kept_draft} meanwhile, so it is kept. Your edits were not examined.")
    run.tell(f"{case.key}/outcome", f"{verdict.headline(case)} Filed as {case.file}.", case.status, case.proposal.title)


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
        twin = next((other for other, text in cores.items() if rules.is_duplicate(core, text)), None)
        names.append(Name(idea_id=next(free_ids), slug=slug, created=today.isoformat(), duplicate_of=twin))
        slugs.add(slug)
        cores[slug] = core
    return names


def write_idea(workspace: Workspace, slug: str, status: Status, text: str, draft: tuple[str, str] | None) -> Filed:
    draft_path, as_written = (workspace.root / draft[0], draft[1]) if draft else (None, None)
    path = write_unless_edited(idea_path(workspace, slug, status), text, as_written)
    filed = Filed(path=workspace.relative(path))
    if draft_path and draft_path != path and draft_path.exists():
        if content_hash(draft_path) == as_written:
            draft_path.unlink()
        else:
            filed.kept_draft = workspace.relative(draft_path)
    return filed
