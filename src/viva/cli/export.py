"""Writing files for other tools and people."""

from pathlib import Path
from typing import Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show
from viva.engine.log import RunLog, run_folder

app = typer.Typer()
export = typer.Typer(help="Write files for other tools and people.", no_args_is_help=True)
app.add_typer(export, name="export")


@export.command()
def run(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="RUN")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write: a zip file, unless --html is given.")],
    html: Annotated[bool, typer.Option("--html", help="Write one page that replays with no server.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write a bundle that a colleague can replay and branch from, or a page that replays in any browser."""
    from viva.web.standalone import export_html
    from viva.workflows.bundle import export_run

    workspace = workspace_of(context)
    path = (export_html if html else export_run)(workspace, RunLog(run_folder(workspace, name)), out, force)
    next_step = "Open it in a browser." if html else "Unpacked, it is a workspace, and its README says what to do."
    show({"path": str(path)}, [f"Wrote {path}. {next_step}"], as_json)


@export.command()
def bibtex(
    context: typer.Context,
    papers: Annotated[list[str] | None, typer.Argument(metavar="[PAPER]...", help="Default: every paper.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="The file to write. Default: stdout.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that Viva did not write.")] = False,
    as_json: Json = False,
) -> None:
    """Write papers as BibTeX, under the keys that you brought."""
    from viva.library.bibliography.export import export_bibtex

    result = export_bibtex(workspace_of(context), papers or [], out, force)
    if out:
        show(result.model_dump(exclude={"bibtex"}), [f"Wrote {result.path}. Papers: {len(result.keys)}."], as_json)
    else:
        show(result, [result.bibtex.rstrip()], as_json)


@export.command()
def idea(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="IDEA", help="Its slug, id or path.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write: HTML, or Markdown if it ends in .md.")],
    as_json: Json = False,
) -> int:
    """Write an idea as a printable page or two, with its quotes checked again and a bibliography."""
    from viva.web.printable import export_idea

    result = export_idea(workspace_of(context), name, out)
    lines = [f"{found.severity}: {found.text}\n  {found.message}" for found in result.findings]
    marked = f" Marked on the page: {len(lines)}, of which errors: {result.errors}." if lines else ""
    show(result, [*lines, f"Wrote {result.path}.{marked}"], as_json)
    return int(bool(result.errors))
