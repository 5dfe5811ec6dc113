"""Finding papers."""

from typing import Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

app = typer.Typer()

_SHOWN = {"id", "title", "authors", "published", "venue", "categories", "arxiv_id", "doi"}


@app.command()
def search(
    context: typer.Context,
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Several queries are fused.")],
    k: Annotated[int, typer.Option("-k", min=1, help="How many results.")] = 10,
    keyword: Annotated[bool, typer.Option("--keyword", help="Skip the rerank by meaning.")] = False,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="From this year, month or day.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="To the end of this year, month or day.")] = None,
    category: Annotated[list[str] | None, typer.Option(help="Such as cs.LG or cs.*; may be repeated.")] = None,
    library: Annotated[bool, typer.Option("--library", help="Leave the catalogue out.")] = False,
    as_json: Json = False,
) -> None:
    """Search the library, its full texts and the catalogue."""
    from viva.library.search import Scope, search

    workspace, scope = workspace_of(context), Scope.LIBRARY if library else Scope.ALL
    hits = search(
        workspace, queries, k, keyword=keyword, since=since, until=until, categories=category or (), scope=scope
    )
    results = [
        hit.paper.model_dump(include=_SHOWN) | {"score": hit.score, "in_library": hit.in_library} for hit in hits
    ]
    lines = [
        f"{hit.paper.id}  {hit.paper.title} ({hit.paper.byline}){'  [in library]' if hit.in_library else ''}"
        for hit in hits
    ]
    show({"results": results}, lines or ["Nothing matches."], as_json)
