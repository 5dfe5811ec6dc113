"""The ideas in a workspace."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

if TYPE_CHECKING:
    from viva.workspace.ideas import StoredIdea
    from viva.workspace.root import Workspace

app = typer.Typer()
idea = typer.Typer(help="Work with your ideas.", no_args_is_help=True)
app.add_typer(idea, name="idea")


@idea.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List every idea, drafts and rejected ones too."""
    from viva.workspace.ideas import stored_ideas

    workspace = workspace_of(context)
    ideas = list(stored_ideas(workspace))
    lines = [_line(stored) for stored in ideas] or ["No ideas yet. `viva ideate` drafts some."]
    show({"ideas": [_row(workspace, stored) for stored in ideas]}, lines, as_json)


@idea.command()
def mark(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="IDEA", help="Its slug, id or path.")],
    state: Annotated[Literal["pursuing", "parked", "dropped"], typer.Argument(help="What you do with it.")],
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why.")] = None,
    as_json: Json = False,
) -> None:
    """Record that you pursue, park or drop an idea. The scout stops watching a dropped one."""
    from viva.workspace.editing import mark_idea
    from viva.workspace.ideas import State, find_idea

    workspace = workspace_of(context)
    marked = mark_idea(find_idea(workspace, name), State(state), note)
    show({"ideas": [_row(workspace, marked)]}, [_line(marked)], as_json)


def _row(workspace: "Workspace", stored: "StoredIdea") -> dict[str, object]:
    known = {"slug": stored.slug, "title": stored.title, "file": workspace.relative(stored.path)}
    return stored.idea.model_dump(include={"id", "status", "citations", "marks"}) | known | {"mark": stored.idea.mark}


def _line(stored: "StoredIdea") -> str:
    line = f"{stored.idea.status:<9}  {stored.slug}  {stored.title}"
    if not (mark := stored.idea.mark):
        return line
    since = f" since {mark.date}" if mark.date else ""
    return f"{line}\n{'':<9}  {mark.state}{since}" + (f": {mark.note}" if mark.note else "")
