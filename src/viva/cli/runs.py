"""Approving, resuming, cancelling and listing runs."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show
from viva.engine.events import Plan, State
from viva.engine.log import RunLog, list_runs, run_folder
from viva.engine.report import RunReport, report
from viva.workspace.errors import BadInput
from viva.workspace.root import Workspace

app = typer.Typer()
runs = typer.Typer()
app.add_typer(runs, name="runs")

RunId = Annotated[str | None, typer.Argument(metavar="[RUN]", help="Needed only when several runs are open.")]
_EXIT_CODES = {State.NEEDS_APPROVAL: 3, State.PAUSED: 1, State.PARTIAL: 1, State.FAILED: 1}


@app.command()
def approve(
    context: typer.Context,
    run: RunId = None,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a value.")] = None,
    as_json: Json = False,
) -> int:
    """Approve a run's plan, and start on it."""
    values = _values(changes, "count=3")
    workspace = workspace_of(context)
    folder = run_folder(workspace, run) if run else _the_run(workspace, {State.NEEDS_APPROVAL})
    return conclude(workspace, _advance(workspace, folder, "approve", values), as_json)


@app.command("next")
def next_(context: typer.Context, run: RunId = None, as_json: Json = False) -> int:
    """Check the answers that have come in, and take a run as far as it can go."""
    workspace = workspace_of(context)
    folder = run_folder(workspace, run) if run else _the_run(workspace, {state for state in State if state.is_open})
    return conclude(workspace, _advance(workspace, folder), as_json)


@app.command()
def branch(
    context: typer.Context,
    run: Annotated[str, typer.Argument(metavar="RUN")],
    step: Annotated[str | None, typer.Option("--from", metavar="STEP", help="Leave it out to list the steps.")] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")] = None,
    note: Annotated[str, typer.Option(help="What the agents are told from that step on.")] = "",
    backend: Annotated[str | None, typer.Option(help="Who answers: agent, anthropic or recorded.")] = None,
    recording: Annotated[str | None, typer.Option(metavar="RUN", help="Take the answers of this run.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve the plan unseen.")] = False,
    as_json: Json = False,
) -> int:
    """Go on from a step of a run, with a changed setting or a note. The results land beside the original's."""
    from viva.engine.branching import Departure, branch
    from viva.engine.runner import Launch
    from viva.workflows.registry import WORKFLOWS

    workspace = workspace_of(context)
    original = RunLog(run_folder(workspace, run))
    if original.started.is_imported:
        raise BadInput(f"Run {original.id} is imported, so it has no step to make again.", "`viva serve` plays it.")
    departure = Departure(step, _values(changes, "accept_sum=12"), note)
    launch = Launch(backend, run_folder(workspace, recording) if recording else None, yes)
    return conclude(workspace, branch(workspace, original, departure, WORKFLOWS, launch), as_json)


@app.command()
def cancel(context: typer.Context, run: Annotated[str, typer.Argument(metavar="RUN")], as_json: Json = False) -> None:
    """Close a run. What it has written stays."""
    from viva.engine.runner import cancel

    workspace = workspace_of(context)
    standing = report(cancel(workspace, run_folder(workspace, run)))
    show(standing, [f"Run {standing.run} is {standing.state}."], as_json)


@runs.callback(invoke_without_command=True)
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the runs, newest first."""
    if context.invoked_subcommand:
        return
    listing = list_runs(workspace_of(context))
    rows = [_row(log) for log in listing.logs]
    rows += [{"id": run_id, "state": State.FAILED, "error": cause} for run_id, cause in listing.damaged.items()]
    lines = [f"{row['id']}  {row['state']:<14}  {row.get('title') or row.get('error')}" for row in rows]
    show({"runs": rows}, lines or ["No runs yet. `viva digest` and `viva ideate` make them."], as_json)


@runs.command("import")
def import_(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="Its .jsonl file, or a folder that holds just one.")],
    as_json: Json = False,
) -> int:
    """Turn a Claude Code transcript into an unaudited run that plays in the viewer."""
    from viva.engine.transcripts.importing import import_transcript

    workspace = workspace_of(context)
    asked_before = context.parent is not None and context.parent.params["as_json"]
    return conclude(workspace, import_transcript(workspace, path), as_json or asked_before)


def _row(log: RunLog) -> dict[str, object]:
    row = {"id": log.id} | report(log).model_dump(include={"state", "workflow", "title", "tokens"})
    return row | ({"imported": True, "notice": log.started.notice} if log.started.is_imported else {})


def conclude(workspace: Workspace, log: RunLog, as_json: bool) -> int:
    """Show where a run stands, asking for approval on a terminal, and return the exit code."""
    standing = report(log)
    if standing.state is State.NEEDS_APPROVAL and standing.plan and not as_json and _is_terminal():
        show(standing, _plan_lines(standing.plan), as_json)
        if typer.confirm("Go ahead?"):
            return conclude(workspace, _advance(workspace, log.folder, "terminal"), as_json)
        show(standing, [_how_to_approve(standing)], as_json)
    else:
        show(standing, run_lines(standing), as_json)
    return _EXIT_CODES.get(standing.state, 0)


def run_lines(standing: RunReport) -> Iterator[str]:
    if standing.state is State.NEEDS_APPROVAL and standing.plan:
        yield from _plan_lines(standing.plan)
        yield _how_to_approve(standing)
    elif standing.state is State.WAITING:
        yield f"Run {standing.run} waits for a coding agent to answer these tasks:"
        yield from (f"  {task.agent}: {task.task_file}" for task in standing.tasks)
        yield f"Each file says where its answer goes. Then run `viva next {standing.run}`."
        yield "To have it done for you, use the slash commands in Claude Code, or set ANTHROPIC_API_KEY."
    else:
        yield from standing.summary
        yield from (f"Failed: {failure}" for failure in standing.failures)
        yield " ".join(filter(None, [f"Run {standing.run}: {standing.state}.", standing.message, standing.notice]))


def _plan_lines(plan: Plan) -> Iterator[str]:
    yield f"Plan: {plan.title}"
    for step in plan.steps:
        yield f"  The {step.agent} {step.what} (calls: {step.calls}, about {step.tokens:,} tokens)."
    yield "Bounds:"
    yield from (f"  {bound}" for bound in plan.bounds)
    yield f"Estimate: {plan.estimated_tokens:,} tokens, before any repairs."


def _how_to_approve(standing: RunReport) -> str:
    values = standing.plan.values if standing.plan else {}
    changing = f" (`--set NAME=VALUE` changes {' or '.join(values)})" if values else ""
    return f"To go ahead: `viva approve {standing.run}`{changing}. To drop it: `viva cancel {standing.run}`."


def _values(changes: list[str] | None, example: str) -> dict[str, str]:
    if malformed := [change for change in changes or [] if "=" not in change]:
        raise BadInput(f"`--set {malformed[0]}` gives no value.", f"Write it like `--set {example}`.")
    return dict(change.split("=", 1) for change in changes or [])


def _advance(workspace: Workspace, folder: Path, how: str = "", changes: dict[str, str] | None = None) -> RunLog:
    from viva.engine.run import Consent
    from viva.engine.runner import advance
    from viva.workflows.registry import WORKFLOWS

    return advance(workspace, folder, WORKFLOWS, Consent(how, changes or {}) if how else None)


def _the_run(workspace: Workspace, states: set[State]) -> Path:
    """The one run in these states, or else the latest, which then reports how it ended."""
    listing = list_runs(workspace)
    fitting = [log for log in listing.logs if log.state in states]
    if len(fitting) > 1:
        raise BadInput(f"{len(fitting)} runs are open: {', '.join(log.id for log in fitting)}.", "Name one.")
    if listing.damaged and not fitting:
        raise BadInput(f"No run is open, unless it is this one. {listing.damaged[max(listing.damaged)]}")
    if not listing.logs:
        raise BadInput("There is no run yet.", "`viva digest` and `viva ideate` start one.")
    return (fitting or listing.logs)[0].folder


def _is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
