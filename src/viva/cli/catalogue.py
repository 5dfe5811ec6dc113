"""The catalogue of bulk metadata."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show
from viva.workspace.errors import BadInput

if TYPE_CHECKING:
    from viva.library.catalogue.intake import Report

app = typer.Typer()
catalogue = typer.Typer(no_args_is_help=True, help="Fill the catalogue: papers that are searched but not followed.")
app.add_typer(catalogue, name="catalogue")


@catalogue.command("import")
def import_(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="JSON Lines: plain, gz, bz2, xz or zip.")],
    as_json: Json = False,
) -> None:
    """Import records, such as Kaggle's arXiv snapshot."""
    from viva.library.catalogue.intake import import_files

    report = import_files(workspace_of(context), files)
    if len(report.failed) == len(files):
        raise BadInput(" ".join(failure.reason for failure in report.failed))
    _show(report, as_json)


@catalogue.command()
def sync(
    context: typer.Context,
    categories: Annotated[
        list[str] | None, typer.Argument(metavar="[CATEGORY...]", help="Default: the ones synced before.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only records changed since then.")] = None,
    sleep: Annotated[float | None, typer.Option(min=0, help="Seconds between requests.")] = None,
    as_json: Json = False,
) -> None:
    """Harvest categories from arXiv, going on from where the last sync stopped."""
    from viva.library.catalogue.sync import sync

    _show(sync(workspace_of(context), categories or [], since, sleep), as_json)


def _show(report: "Report", as_json: bool) -> None:
    lines = [f"Read {report.read:,}, of which {report.added:,} new. Records in the catalogue: {report.records:,}."]
    lines += [f"Faulty lines skipped: {report.skipped:,}."] if report.skipped else []
    lines += [f"Failed: {failure.input}: {failure.reason}" for failure in report.failed]
    show(asdict(report), lines, as_json)
    if report.failed:
        raise typer.Exit(1)
