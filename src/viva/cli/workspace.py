"""Making a workspace, and looking at one."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from viva.cli.options import Json, NoOpen, Port, workspace_of
from viva.cli.output import show
from viva.cli.runs import run_lines
from viva.engine.report import report

app = typer.Typer()


@app.command()
def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="Any but a loopback address needs the printed token.")] = "127.0.0.1",
    port: Port = 8765,
    token: Annotated[bool, typer.Option("--token", help="Ask for a token on a loopback address too.")] = False,
    no_open: NoOpen = False,
    as_json: Json = False,
) -> None:
    """Watch your runs in a browser."""
    from viva.web.server import serve

    serve(workspace_of(context), host, port, not no_open, with_token=token, on_ready=_announcer({}, [], as_json))


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: Json = False) -> None:
    """Make a folder a workspace. Nothing in it is overwritten."""
    from viva.workspace.scaffold import init

    root = init(folder).root
    lines = [f"{root} is a Viva workspace.", "Edit queries/example.yaml, open Claude Code there, and type /scout."]
    show({"workspace": root}, lines, as_json)


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("viva-demo"),
    no_serve: Annotated[
        bool, typer.Option("--no-serve", help="Make the workspace, but don't open the replay.")
    ] = False,
    port: Port = 0,
    no_open: NoOpen = False,
    as_json: Json = False,
) -> None:
    """See a whole run on fictional papers, with no key and no network."""
    from viva.demo import run_demo
    from viva.web.server import serve

    workspace, log = run_demo(folder)
    standing = report(log)
    result = {"workspace": workspace.root} | standing.model_dump()
    lines = [*run_lines(standing), f"The files are in {workspace.root}."]
    if no_serve:
        show(result, lines, as_json)
    else:
        serve(
            workspace, port=port, open_browser=not no_open, run_id=log.id, on_ready=_announcer(result, lines, as_json)
        )


def _announcer(result: dict[str, object], lines: list[str], as_json: bool) -> Callable[[str], None]:
    return lambda url: show(result | {"url": url}, [*lines, f"The viewer is at {url} (Ctrl-C stops it)."], as_json)
