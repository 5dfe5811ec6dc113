"""Writing down what `novelty` found: in the idea's own file, or in a report."""

import re
from pathlib import Path

from viva.engine.run import Run
from viva.evidence.audit.rulings import status_by_rule
from viva.evidence.verdicts import Novelty
from viva.workflows.prior_art.records import PriorArt
from viva.workflows.prior_art.render import novelty_line, render_prior_art
from viva.workflows.prior_art.subjects import Subject
from viva.workflows.standing import Named, standing_notes, verify_works
from viva.workspace.editing import edited_idea
from viva.workspace.files import read_text, slugify, write_atomic, write_unless_edited
from viva.workspace.ideas import Status, find_idea, idea_path
from viva.workspace.markdown import block, inline, with_section
from viva.workspace.root import Workspace

_HEADLINE = re.compile(rf"^\*\*(?:{'|'.join(status.title() for status in Status)})\.\*\* .*$", re.MULTILINE)


def settle(run: Run, subject: Subject, found: PriorArt) -> tuple[list[str], str]:
    """Return the files written, and a sentence on them."""
    if subject.is_idea and found.verdict is Novelty.UNCHECKED:
        return [], f"{subject.path} is as it was."
    standings = run.step("idea/works", verify_works, Named(papers=found.named))
    section, line = render_prior_art(found, standing_notes(standings)), novelty_line(found)
    if not subject.is_idea or run.ancestors:  # a branch's result lands beside the original's
        path = run.step("idea/file", write_report, subject, line, section, run.log.id)
        return [path], f"The report is {path}."
    path = run.step("idea/file", update_idea, str(subject.path), found.verdict, line, section, found.queries)
    return [path], f"The idea is {path}."


def write_report(workspace: Workspace, subject: Subject, line: str, section: str, run_id: str) -> str:
    text = f"""\
# Prior art: {inline(subject.title)}

{inline(line)}

*Model-written; each work is a record that a search returned, and code found each quote in it. Run `{run_id}`.*

## The Idea

{block(subject.text)}

## Prior Art

{section}
"""
    path = workspace.root / "reports" / f"novelty-{slugify(subject.title) or 'idea'}.md"
    return workspace.relative(write_unless_edited(path, text))


def update_idea(workspace: Workspace, name: str, verdict: Novelty, line: str, section: str, queries: list[str]) -> str:
    """Change the file as it is now, so that edits made meanwhile stay. It is moved last, which a repeat can finish."""
    stored = find_idea(workspace, name if (workspace.root / name).exists() else name.rpartition("/")[2])
    body, status, earlier = stored.body, stored.idea.status, stored.section("prior art")
    changes: dict[str, object] = {"queries": queries}
    if verdict is Novelty.COLLISION:
        status, changes["reason"] = Status.REJECTED, line
    elif status == Status.UNCHECKED:
        status = status_by_rule(stored, workspace.settings, verdict)
    if status in (Status.ACCEPTED, Status.REVISED) or verdict is Novelty.COLLISION:
        body = _HEADLINE.sub(lambda _: f"**{status.title()}.** {inline(line)}", body, count=1)
    if earlier and earlier not in (section, "Not searched."):
        body = with_section(body, "Earlier Prior Art", f"{earlier}\n\n{stored.section('earlier prior art')}".strip())
    body = with_section(body, "Prior Art", section)
    write_atomic(stored.path, edited_idea(read_text(stored.path), changes | {"status": str(status)}, f"{body}\n"))
    target = idea_path(workspace, stored.slug, Status(status)) if status in set(Status) else stored.path
    return workspace.relative(stored.path if target.exists() else _moved(stored.path, target))


def _moved(path: Path, target: Path) -> Path:
    target.parent.mkdir(exist_ok=True)
    return path.rename(target)
