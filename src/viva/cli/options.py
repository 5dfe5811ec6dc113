"""What several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from viva.workspace.root import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Port = Annotated[int, typer.Option(help="The viewer's port; 0 picks a free one.")]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Don't open a browser.")]


def workspace_of(context: typer.Context) -> Workspace:
    return Workspace.open(context.obj) if context.obj else Workspace.around(Path.cwd())
