"""Putting each idea's file in the folder of its status."""

import re
from itertools import count

from pydantic import BaseModel

from viva.engine.run import Run
from viva.evidence.verdicts import Bar
from viva.workflows.ideation import verdict
from viva.workflows.ideation.case import Case
from viva.workflows.ideation.naming import Name, name_drafts
from viva.workflows.ideation.render import render
from viva.workspace.files import content_hash, sha256, write_unless_edited
from viva.workspace.ideas import Status, idea_files, idea_path, stored_ideas
from viva.workspace.root import Workspace

_BRANCH = re.compile(r"-branch-\d+$")


class Filed(BaseModel):
    path: str
    kept_draft: str | None = None


def file_drafts(run: Run, cases: list[Case]) -> list[Case]:
    drafts = {case.key: (case.draft.title, case.draft.core_idea) for case in cases}
    names = run.step("names", name_all, drafts, run.ancestors)
    for case in cases:
        key = f"{case.key}/name"
        is_redrafted = run.inherits("names") and not run.inherits(f"{case.key}/draft")
        if is_redrafted or run.inherits(key) or case.key not in names:
            names |= run.step(key, name_all, {case.key: drafts[case.key]}, run.ancestors)
        name = names[case.key]
        case.idea_id, case.slug, case.created = name.idea_id, name.slug, name.created
        case.duplicate_of = name.duplicate_of
        if not case.duplicate_of:
            if not run.ancestors:
                _file_draft(run, case)
            papers = ", ".join(dict.fromkeys(cited.id for cited in case.draft.citations))
            run.tell(
                f"{case.key}/drafted", f"The draft passes the checks. It rests on {papers}.", None, case.draft.title
            )
    return cases


def name_all(workspace: Workspace, drafts: dict[str, tuple[str, str]], ancestors: list[str]) -> dict[str, Name]:
    """A branch is meant to come near its original and its sister branches, and so repeats neither."""
    names = dict(zip(drafts, name_drafts(workspace, list(drafts.values())), strict=True))
    if ancestors:
        kin = {_BRANCH.sub("", stored.slug) for stored in stored_ideas(workspace) if stored.idea.run in ancestors}
        for name in names.values():
            twin = _BRANCH.sub("", (name.duplicate_of or "").partition(" (")[0])
            if twin in kin:
                name.slug, name.duplicate_of = twin, None
    return names


def _file_draft(run: Run, case: Case) -> None:
    text = render(case, run.log.id, Bar.of(run.settings))
    path = run.step(f"{case.key}/file-draft", write_idea, case.slug, Status.DRAFT, text, None).path
    case.draft_file = (path, sha256(text))


def _set_beside(run: Run, case: Case) -> None:
    """Each branch that files an idea anew gives it a name of its own, and leaves the earlier files alone."""
    case.draft_file = None
    for generation, _ in enumerate(run.ancestors, 1):
        key = f"{case.key}/branch-name-{generation}"
        if run.inherits(key) or (generation == len(run.ancestors) and not run.inherits(f"{case.key}/file")):
            case.slug, case.idea_id = run.step(key, name_branch, case.slug, case.idea_id)


def name_branch(workspace: Workspace, slug: str, idea_id: str) -> tuple[str, str]:
    taken = {path.stem for path in idea_files(workspace)} | {stored.idea.id for stored in stored_ideas(workspace)}
    slug, idea_id = _BRANCH.sub("", slug), _BRANCH.sub("", idea_id or slug)
    names = ((f"{slug}-branch-{number}", f"{idea_id}-branch-{number}") for number in count(1))
    return next(pair for pair in names if taken.isdisjoint(pair))


def file_result(run: Run, case: Case) -> None:
    if run.ancestors:
        _set_beside(run, case)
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
