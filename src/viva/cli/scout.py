"""Following arXiv."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

if TYPE_CHECKING:
    from viva.library.scout import GroupReport, ScoutReport

app = typer.Typer()


@app.command()
def scout(
    context: typer.Context,
    query_file: Annotated[Path | None, typer.Option(help="One query file. Default: all in queries/.")] = None,
    group: Annotated[str | None, typer.Option(help="Only this group.")] = None,
    max_per_group: Annotated[
        int, typer.Option(min=1, help="The most new papers to store for a group in one run.")
    ] = 50,
    sleep: Annotated[float | None, typer.Option(min=0, help="Seconds between requests; 3 at least.")] = None,
    as_json: Json = False,
) -> int:
    """Fetch new arXiv papers that match your queries."""
    from viva.library.scout import scout

    report = scout(workspace_of(context), query_file, group, max_per_group, sleep)
    show(report.model_dump(mode="json", exclude_none=True), _lines(report), as_json)
    return int(report.failed)


def _lines(report: "ScoutReport") -> list[str]:
    lines = [f"{paper.id}  {paper.title}" for paper in report.new]
    lines += [f"{paper.id}  New version ({paper.version}): {paper.title}" for paper in report.revised]
    lines += [f"{paper.id}  Withdrawn: {paper.title}" for paper in report.withdrawn]
    lines += [f"{name}: {_summary(found)}" for name, found in report.per_group.items()]
    lines += [f"Incomplete: {report.versions_error}"] if report.versions_error else []
    alerts = [f"Alert: {alert.id} “{alert.title}” {alert.reason}." for alert in report.alerts]
    return [*lines, f"New papers: {report.new_total}.", *alerts]


def _summary(found: "GroupReport") -> str:
    parts = [
        f"{found.fetched} fetched, {found.kept} kept, {found.new} new.",
        f"Read from {found.via}." if found.via else "",
        f"{found.backlog} more wait for the next run." if found.backlog else "",
        f"Incomplete: {found.error}" if found.error else "",
    ]
    return " ".join(filter(None, parts))
