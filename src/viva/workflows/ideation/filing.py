"""Putting each idea's file in the folder of its status."""

from pydantic import BaseModel

from viva.engine.run import Run
from viva.evidence.verdicts import Bar
from viva.workflows.ideation import verdict
from viva.workflows.ideation.case import Case
from viva.workflows.ideation.naming import name_drafts
from viva.workflows.ideation.render import render
from viva.workspace.files import content_hash, sha256, write_unless_edited
from viva.workspace.ideas import Status, idea_path
from viva.workspace.root import Workspace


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
