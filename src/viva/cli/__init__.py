"""The command line: parse, call, show. Each command imports its own work, so that none pays for the others'."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from viva.cli.output import log_to_stderr, show_error
from viva.workspace.errors import BadInput, VivaError

# Each module with its commands, in the order of `--help`.
_MODULES = {
    "scout": ["scout"],
    "inbox": ["inbox"],
    "add": ["add"],
    "search": ["search"],
    "workflows": ["research", "digest", "ideate", "novelty", "revise"],
    "verify": ["verify"],
    "quote": ["quote"],
    "audit": ["audit"],
    "runs": ["approve", "next", "cancel", "branch", "runs"],
    "ideas": ["idea"],
    "export": ["export"],
    "catalogue": ["catalogue"],
    "workspace": ["serve", "init", "demo"],
}


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """With only the command that `arguments` call, if they call one: loading all takes longer than a search."""
    called = list(arguments[2:3] if list(arguments[:1]) == ["-C"] else arguments[:1])
    needed = [module for module, commands in _MODULES.items() if called and called[0] in commands]
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True, rich_markup_mode=None)
    app.callback()(choose_workspace)
    for module in needed or _MODULES:
        app.add_typer(import_module(f"viva.cli.{module}").app)
    return app


def choose_workspace(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Option("-C", metavar="WORKSPACE", help="The workspace. Default: the one you are in.")
    ] = None,
) -> None:
    """Follow arXiv, digest papers, and have research ideas drafted and examined. Models propose, code decides."""
    context.obj = folder


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit code."""
    log_to_stderr()
    try:
        return build_app(arguments)(args=list(arguments) or ["--help"], prog_name="viva", standalone_mode=False) or 0
    except VivaError as raised:
        error = raised
    except typer.Abort:
        error = VivaError("Stopped.", "`viva next` goes on with an open run.")
    except typer.TyperException as usage:
        error = BadInput(usage.format_message(), "See `viva COMMAND --help`.")
    except OSError as fault:
        error = VivaError(f"{fault.filename or 'A file'}: {fault.strerror or fault}.", "Mend that, and try again.")
    show_error(error, as_json="--json" in arguments)
    return error.exit_code


def main() -> None:
    # Importing makes many objects and no garbage, and collecting them is a quarter of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
