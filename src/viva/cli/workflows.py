"""The commands that start a run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.runs import conclude
from viva.workspace.files import read_text
from viva.workspace.root import Workspace

if TYPE_CHECKING:
    from viva.engine.runner import Launch

app = typer.Typer()

Backend = Annotated[str | None, typer.Option(help="Who answers: agent, anthropic or recorded.")]
Recording = Annotated[str | None, typer.Option(metavar="RUN", help="For `recorded`: a run's id or folder.")]
Count = Annotated[int, typer.Option(min=1, max=20, help="How many ideas to draft.")]
Yes = Annotated[bool, typer.Option("--yes", help="Approve the plan unseen.")]


@app.command()
def research(
    context: typer.Context,
    topic: Annotated[list[str], typer.Argument(metavar="TOPIC", help="In plain words.")],
    papers: Annotated[int, typer.Option(min=3, max=30, help="How many papers to digest.")] = 6,
    count: Count = 3,
    backend: Backend = None,
    recording: Recording = None,
    yes: Yes = False,
    as_json: Json = False,
) -> int:
    """From a topic to examined ideas: find papers, digest the best, and ideate."""
    from viva.workflows.research import start_research

    workspace = workspace_of(context)
    log = start_research(workspace, " ".join(topic), papers, count, _launch(workspace, backend, recording, yes))
    return conclude(workspace, log, as_json)


@app.command()
def digest(
    context: typer.Context,
    papers: Annotated[list[str] | None, typer.Argument(metavar="PAPER...", help="Ids, arXiv links or PDFs.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Every paper in the library that has no digest.")] = False,
    backend: Backend = None,
    recording: Recording = None,
    yes: Yes = False,
    as_json: Json = False,
) -> int:
    """Read papers in full, and write notes whose quotes are checked."""
    from viva.workflows.digest import start_digest

    workspace = workspace_of(context)
    log = start_digest(workspace, papers or [], new, _launch(workspace, backend, recording, yes))
    return conclude(workspace, log, as_json)


@app.command()
def ideate(
    context: typer.Context,
    scope: Annotated[
        list[str] | None, typer.Argument(metavar="[SCOPE]", help="What the ideas are to be about.")
    ] = None,
    count: Count = 3,
    backend: Backend = None,
    recording: Recording = None,
    yes: Yes = False,
    as_json: Json = False,
) -> int:
    """Draft research ideas from your digests, and examine them."""
    from viva.workflows.ideate import start_ideate

    workspace = workspace_of(context)
    log = start_ideate(workspace, " ".join(scope or []), count, _launch(workspace, backend, recording, yes))
    return conclude(workspace, log, as_json)


@app.command()
def novelty(
    context: typer.Context,
    idea: Annotated[list[str], typer.Argument(metavar="IDEA", help="An idea, a seed, a file, or a pitch in words.")],
    backend: Backend = None,
    recording: Recording = None,
    yes: Yes = False,
    as_json: Json = False,
) -> int:
    """Look for the paper that has already done an idea."""
    from viva.workflows.novelty import start_novelty

    workspace = workspace_of(context)
    log = start_novelty(workspace, " ".join(idea), _launch(workspace, backend, recording, yes))
    return conclude(workspace, log, as_json)


@app.command()
def revise(
    context: typer.Context,
    idea: Annotated[str, typer.Argument(metavar="IDEA", help="Its slug or its file.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[FEEDBACK]", help="Your feedback or results.")] = None,
    feedback: Annotated[str, typer.Option(help="The same, as an option.")] = "",
    feedback_file: Annotated[Path | None, typer.Option(help="The same, from a file.")] = None,
    backend: Backend = None,
    recording: Recording = None,
    yes: Yes = False,
    as_json: Json = False,
) -> int:
    """Work feedback into an idea, keep your edits, and examine it again."""
    from viva.workflows.revise import start_revise

    workspace = workspace_of(context)
    given = "\n".join([" ".join(words or []), feedback, read_text(feedback_file) if feedback_file else ""])
    log = start_revise(workspace, idea, given, _launch(workspace, backend, recording, yes))
    return conclude(workspace, log, as_json)


def _launch(workspace: Workspace, backend: str | None, recording: str | None, yes: bool) -> "Launch":
    from viva.engine.log import run_folder
    from viva.engine.runner import Launch

    if not recording:
        return Launch(backend, preapproved=yes)
    return Launch(backend, Path(recording) if Path(recording).is_dir() else run_folder(workspace, recording), yes)
