"""Making a run that takes over another's steps up to a chosen one, and goes on under other terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from viva.engine.contexts import load_context, store_context
from viva.engine.events import Approved, Asked, Decided, Fork, Settled, Started, Stepped, Terms, step_of
from viva.engine.log import RunLog, begin_log, new_run_folder
from viva.engine.run import checked_options
from viva.engine.runner import Launch, Workflow, advance, launched
from viva.workspace.errors import BadInput, describe
from viva.workspace.files import write_atomic
from viva.workspace.root import Workspace
from viva.workspace.settings import Settings

_NOTE_CHARS = 2_000


@dataclass(frozen=True)
class Departure:
    """Where a branch leaves its original, and what is different from there on."""

    step: str | None
    changes: dict[str, str]
    note: str = ""


def branch(
    workspace: Workspace, original: RunLog, departure: Departure, workflows: Mapping[str, Workflow[Any]], launch: Launch
) -> RunLog:
    was = original.started
    workflow = workflows.get(was.workflow)
    if not workflow or workflow.version != was.workflow_version:
        raise BadInput(f"Run {original.id} was made by another version of `{was.workflow}`.", "Start a new run.")
    fork = _fork(original, departure)
    settings = _changed_settings(was, departure.changes)
    approved = original.find(Approved, "plan")
    options = checked_options(workflow.options, **was.options | (approved.changes if approved else {}))
    own = {
        "at": datetime.now(UTC),
        "title": f"{was.title}, branched at {fork.step}",
        "options": options.model_dump(mode="json"),
        "forks": [*was.forks, fork],
    }
    started = was.model_copy(update=own | launched(workspace, settings, launch))
    kept = [event for event in original.events if step_of(event.key) in fork.kept]
    folder = new_run_folder(workspace, was.workflow)
    _copy_answers(original.folder, folder, fork)
    for event in kept:
        name = event.stored if isinstance(event, Stepped) else event.context if isinstance(event, Asked) else None
        if name and (text := load_context(original.folder, name)) is not None:
            store_context(folder, text)
    begin_log(folder, [started, Decided(key=f"branch-{len(started.forks)}", text=fork.story), *kept])
    return advance(workspace, folder, workflows)


def _fork(original: RunLog, departure: Departure) -> Fork:
    told = {f"branch-{number}" for number, _ in enumerate(original.started.forks, 1)}
    events = [event for event in original.events if event.key not in told]
    finished = {event.key for event in events if isinstance(event, Stepped | Settled | Decided)}
    steps = list(dict.fromkeys(step_of(e.key) for e in events if e.key in finished or isinstance(e, Asked)))
    if not steps:
        raise BadInput(f"Run {original.id} has made no step yet.", "Start a new run instead.")
    if departure.step not in steps:
        fault = f"Run {original.id} has no step `{departure.step}`." if departure.step else "No step was chosen."
        raise BadInput(fault, f"Give --from one of: {', '.join(steps)}.")
    if len(departure.note) > _NOTE_CHARS:
        raise BadInput(f"The note has {len(departure.note):,} characters.", f"Keep it to {_NOTE_CHARS:,}.")
    thread, slash, _ = departure.step.partition("/")
    line = [step for step in steps if not slash or step.startswith(f"{thread}/")]
    cut = line.index(departure.step)
    return Fork(
        run=original.id,
        step=departure.step,
        changes=departure.changes,
        note=departure.note.strip(),
        kept=[step for step in steps if step in finished and step not in line[cut:]],
        last_kept=line[cut - 1] if cut else None,
        before=Terms(settings=original.started.settings, web_search=original.started.web_search),
    )


def _changed_settings(started: Started, changes: dict[str, str]) -> Settings:
    values = Settings.model_validate(started.settings).model_dump()
    for name, value in changes.items():
        setting, _, agent = name.partition(".")
        if setting == "models" and agent in started.specs:
            values["models"][agent] = value
        elif name not in values or name in ("models", "format"):
            known = [other for other in values if other not in ("models", "format")]
            known += [f"models.{agent}" for agent in started.specs]
            raise BadInput(f"There is no setting `{name}`.", f"These can change: {', '.join(known)}.")
        elif isinstance(values[name], list):
            values[name] = [item.strip() for item in value.split(",") if item.strip()]
        else:
            values[name] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise BadInput(f"A setting can't take that value: {describe(error)}.") from error


def _copy_answers(source: Path, target: Path, fork: Fork) -> None:
    """So that the branch is a whole recording too."""
    for path in source.glob("answers/**/attempt-*.json"):
        if path.parent.relative_to(source / "answers").as_posix() in fork.kept:
            write_atomic(target / path.relative_to(source), path.read_bytes())
