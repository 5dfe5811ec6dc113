"""Getting papers, and finding them again."""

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


@app.command()
def add(
    context: typer.Context,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="PDFs, folders, arXiv ids or URLs, DOIs.")],
    as_json: Json = False,
) -> int:
    """Add papers to the library."""
    from viva.library.add import add

    report = add(workspace_of(context), inputs)
    tally = f"Added: {len(report.added)}. Already there: {len(report.existing)}. Failed: {len(report.failed)}."
    show(report, [*(f"Failed: {failure.reason}" for failure in report.failed), tally], as_json)
    return int(bool(report.failed))


@app.command()
def search(
    context: typer.Context,
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Several queries are fused.")],
    k: Annotated[int, typer.Option("-k", min=1, help="How many results.")] = 10,
    as_json: Json = False,
) -> None:
    """Search the library."""
    from viva.library.search import search

    hits = search(workspace_of(context), queries, k)
    results = [
        hit.paper.model_dump(include={"id", "title", "authors", "published"}) | {"score": hit.score} for hit in hits
    ]
    lines = [f"{hit.paper.id}  {hit.paper.title} ({hit.paper.byline})" for hit in hits]
    show({"results": results}, lines or ["Nothing in the library matches."], as_json)
