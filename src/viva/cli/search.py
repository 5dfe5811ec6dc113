"""Finding papers."""

from typing import Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

app = typer.Typer()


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
