"""Checking a file's references."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show
from viva.workspace.errors import BadInput
from viva.workspace.root import Workspace

if TYPE_CHECKING:
    from viva.evidence.references.results import Result

app = typer.Typer()

_WORST_FIRST = ("mismatch", "not_found", "unchecked", "verified")


@app.command()
def verify(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="BibTeX, RIS, CSL-JSON, Markdown or a PDF.")],
    fix: Annotated[bool, typer.Option("--fix", help="Write a corrected copy. The file itself is kept.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Where --fix writes its copy.")] = None,
    as_json: Json = False,
) -> None:
    """Check that each reference is real, and cited rightly."""
    from viva.evidence.references.fix import write_fixed
    from viva.evidence.references.verify import verify_file

    if out and not fix:
        raise BadInput("--out names the corrected copy, which only --fix writes.", "Add --fix.")
    with _any_workspace(context) as workspace:
        results = verify_file(workspace, file)
    fixed = write_fixed(file, results, out) if fix else None
    found = Counter(result.status.value for result in results)
    counts = {status: found[status] for status in _WORST_FIRST}
    ordered = sorted(results, key=lambda result: _WORST_FIRST.index(result.status))
    lines = [line for result in ordered for line in _lines(result)]
    lines.append(", ".join(f"{count} {status.replace('_', ' ')}" for status, count in counts.items()) + ".")
    lines += [f"Corrected copy: {fixed}"] if fixed else []
    show({"results": results, "counts": counts, "fixed": fixed}, lines, as_json)
    if counts["verified"] < len(results):
        raise typer.Exit(1)


@contextmanager
def _any_workspace(context: typer.Context) -> Iterator[Workspace]:
    """Outside a workspace, an empty one that lasts as long as the command."""
    with TemporaryDirectory(prefix="viva-") as empty:
        try:
            workspace = workspace_of(context)
        except BadInput:
            if context.obj or any((folder / "viva.yaml").exists() for folder in (Path.cwd(), *Path.cwd().parents)):
                raise
            Path(empty, "viva.yaml").touch()
            workspace = Workspace.open(empty)
        yield workspace


def _lines(result: "Result") -> Iterator[str]:
    if not (result.reasons or result.notes):
        return
    reference = result.reference
    line = f" (line {reference.place.line})" if reference.place else ""
    yield f"{result.status.replace('_', ' ').upper()}  {result.key}{line}  {reference.title or reference.text}".rstrip()
    yield from (f"  {reason}" for reason in result.reasons)
    for difference in result.differences:
        yield f"  {difference.field:<8} written: {difference.written}"
        yield f"  {'':<8} right:   {difference.right or 'none known'}  [{difference.source}]"
    yield from (f"  Note: {note}" for note in result.notes)
    yield ""
