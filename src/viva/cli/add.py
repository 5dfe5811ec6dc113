"""Adding papers."""

from typing import Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

app = typer.Typer()


@app.command()
def add(
    context: typer.Context,
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="PDFs or their URLs, folders, arXiv ids or links, DOIs, BibTeX, RIS or CSL-JSON files.",
        ),
    ],
    as_json: Json = False,
) -> int:
    """Add papers to the library."""
    from viva.library.add import add

    report = add(workspace_of(context), inputs)
    tally = f"Added: {len(report.added)}. Already there: {len(report.existing)}. Failed: {len(report.failed)}."
    show(report, [*(f"Failed: {failure.reason}" for failure in report.failed), tally], as_json)
    return int(bool(report.failed))
