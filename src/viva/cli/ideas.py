"""The ideas in a workspace."""

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

app = typer.Typer()
idea = typer.Typer(help="Work with your ideas.", no_args_is_help=True)
app.add_typer(idea, name="idea")


@idea.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List every idea, drafts and rejected ones too."""
    from viva.workspace.ideas import stored_ideas

    workspace = workspace_of(context)
    rows = [
        stored.idea.model_dump(include={"id", "status", "citations"})
        | {"slug": stored.slug, "title": stored.title, "file": workspace.relative(stored.path)}
        for stored in stored_ideas(workspace)
    ]
    lines = [f"{row['status']:<9}  {row['slug']}  {row['title']}" for row in rows]
    show({"ideas": rows}, lines or ["No ideas yet. `viva ideate` drafts some."], as_json)
