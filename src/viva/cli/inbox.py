"""What is new."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show

if TYPE_CHECKING:
    from viva.library.inbox import Inbox

app = typer.Typer()
inbox = typer.Typer()
app.add_typer(inbox, name="inbox")

Papers = Annotated[list[str], typer.Argument(metavar="PAPER...", help="Ids, arXiv links, DOIs or cite keys.")]

_ORDERS = {
    "meaning": "Ranked by likeness to your seeds, ideas and papers.",
    "keywords": "Ranked by the words that they share with your seeds, ideas and papers.",
    "date": "Newest first, since there is nothing to learn from yet: keep a paper, or write a seed in seeds/.",
}


@inbox.callback(invoke_without_command=True)
def list_(
    context: typer.Context,
    k: Annotated[int, typer.Option("-k", min=1, help="How many papers.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="List every waiting paper.")] = False,
    peek: Annotated[bool, typer.Option("--peek", help="Don't count this as a look: new papers stay new.")] = False,
    as_json: Json = False,
) -> None:
    """List the papers that the scout found, those that may overlap an idea first, and then the new ones."""
    if context.invoked_subcommand:
        context.meta["as_json"] = as_json
        return
    from viva.library.inbox import inbox

    found = inbox(workspace_of(context), None if everything else k, peek)
    show(found, _lines(found), as_json)


@inbox.command()
def keep(context: typer.Context, papers: Papers, as_json: Json = False) -> int:
    """Take papers out of the inbox, and rank those like them higher."""
    return _decide(context, "keep", "Kept", papers, as_json)


@inbox.command()
def skip(context: typer.Context, papers: Papers, as_json: Json = False) -> int:
    """Take papers out of the inbox, and rank those like them lower. They stay in the library."""
    return _decide(context, "skip", "Skipped", papers, as_json)


@inbox.command()
def clear(context: typer.Context, as_json: Json = False) -> None:
    """Empty the inbox as it was at your last look, and learn nothing from that."""
    from viva.library.inbox import clear

    cleared, waiting = clear(workspace_of(context))
    line = f"Cleared: {cleared}. Still waiting, since they came after your last look: {waiting}."
    show({"cleared": cleared, "waiting": waiting}, [line], as_json or context.meta["as_json"])


def _decide(context: typer.Context, action: str, done: str, papers: list[str], as_json: bool) -> int:
    from viva.library.inbox import decide
    from viva.workspace.triage import Action

    decided = decide(workspace_of(context), Action(action), papers)
    lines = [f"{done} {entry.id}  {entry.title}" for entry in decided.papers]
    show(decided, [*lines, *(failure["reason"] for failure in decided.failed)], as_json or context.meta["as_json"])
    return int(bool(decided.failed))


def _lines(found: "Inbox") -> Iterator[str]:
    if not found.waiting:
        yield "Nothing is waiting. `viva scout` looks for new papers."
        return
    for paper in found.results:
        flag = "!" if paper.overlaps else "new" if paper.new else ""
        yield f"{flag:<3}  {paper.id}  {paper.title}" + (paper.byline and f" ({paper.byline})")
        if found.ranked_by != "date":
            yield f"     {paper.reason}"
    yield f"\n{len(found.results)} of {found.waiting} waiting; {found.new} new since your last look."
    yield _ORDERS[found.ranked_by]
    yield "Next: `viva inbox keep PAPER...`, `viva inbox skip PAPER...` or `viva inbox clear`."
