"""Checking a workspace again."""

from pathlib import Path
from typing import Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

app = typer.Typer()


@app.command()
def audit(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Only these files or folders.")
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Ask no service about ids that you don't hold.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="List errors only.")] = False,
    as_json: Json = False,
) -> int:
    """Check every digest's and idea's quotes, numbers, citations and verdicts again."""
    from viva.evidence.audit.workspace import audit

    report = audit(workspace_of(context), paths or [], live=not offline)
    listed = [found for found in report.findings if found.severity == "error" or not quiet]
    lines = [
        f"{found.file}:{found.line or 1}: {found.severity}: {found.kind}: {found.text}\n  {found.message}"
        for found in sorted(listed, key=lambda found: found.severity == "error")  # errors stay in sight, at the end
    ]
    tally = f"Files: {report.files}. Errors: {report.errors}. Warnings: {len(report.findings) - report.errors}."
    show(report, [*lines, tally], as_json)
    return int(bool(report.errors))
