"""Following arXiv."""

from pathlib import Path
from typing import Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

app = typer.Typer()


@app.command()
def scout(
    context: typer.Context,
    query_file: Annotated[Path | None, typer.Option(help="One query file. Default: all in queries/.")] = None,
    group: Annotated[str | None, typer.Option(help="Only this group.")] = None,
    max_per_group: Annotated[int, typer.Option(min=1, help="The most papers to fetch for a group.")] = 50,
    sleep: Annotated[float | None, typer.Option(min=0, help="Seconds between requests; 3 at least.")] = None,
    as_json: Json = False,
) -> int:
    """Fetch new arXiv papers that match your queries."""
    from viva.library.scout import scout

    report = scout(workspace_of(context), query_file, group, max_per_group, sleep)
    lines = [f"{paper.id}  {paper.title}" for paper in report.new]
    for name, found in report.per_group.items():
        left = f" {found.unfetched} more match on arXiv." if found.unfetched else ""
        fault = f" Failed: {found.error}" if found.error else ""
        lines.append(f"{name}: {found.fetched} fetched, {found.kept} kept, {found.new} new.{left}{fault}")
    result = report.model_dump(mode="json", exclude_none=True)
    show(result, [*lines, f"New papers: {report.new_total}."], as_json)
    return int(report.failed)
