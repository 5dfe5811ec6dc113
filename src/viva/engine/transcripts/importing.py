"""Writing a transcript's remarks as the log of a closed run."""

from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from viva.engine.contexts import store_context
from viva.engine.events import IMPORTED, Answered, Asked, BaseEvent, Outcome, Settled, Started, State, Stopped
from viva.engine.log import RunLog, begin_log
from viva.engine.transcripts.remarks import USER, Remark, remarks_of
from viva.engine.transcripts.rows import Transcript, read_transcript
from viva.workspace.errors import BadInput
from viva.workspace.files import sha256
from viva.workspace.root import Workspace

_NOTICE = "Imported from a Claude Code transcript, and unaudited: nothing in it was checked."
_TITLE_CHARS = 80


def import_transcript(workspace: Workspace, path: Path) -> RunLog:
    transcript = read_transcript(path)
    remarks = remarks_of(transcript)
    if not any(remark.text for remark in remarks):
        raise BadInput(f"Nobody says anything in {path}.", "Name another conversation.")
    folder = workspace.runs / _run_id(transcript)
    markdown = MarkdownIt("commonmark", {"html": False})
    steps = [event for number, remark in enumerate(remarks, 1) for event in _step(folder, number, remark, markdown)]
    begin_log(folder, [_started(remarks), *sorted(steps, key=lambda event: event.at), _stopped(remarks)])
    return RunLog(folder)


def _run_id(transcript: Transcript) -> str:
    """The same for a copy, and for a conversation that has gone on since."""
    first, last = transcript.rows[0], transcript.rows[-1]
    session = sha256((last.session_id or first.uuid or transcript.path.stem).encode(errors="replace"))
    return f"{first.timestamp:%Y%m%d-%H%M%S}-{IMPORTED}-{session[:8]}"


def _started(remarks: list[Remark]) -> Started:
    request = next((remark.text for remark in remarks if remark.agent == USER), "a conversation")
    line = " ".join(request.split())
    return Started(
        at=min(remark.asked_at for remark in remarks),
        title=f"Imported: {line[:_TITLE_CHARS]}{'…' if len(line) > _TITLE_CHARS else ''}",
        workflow=IMPORTED,
        workflow_version=1,
        options={},
        backend="transcript",
        notice=_NOTICE,
        settings={},
        specs={},
    )


def _step(folder: Path, number: int, remark: Remark, markdown: MarkdownIt) -> Iterator[BaseEvent]:
    """Its key has no thread, so that the conversation plays in the order in which it happened."""
    job = "request" if remark.agent == USER else "reply"
    key, agent = f"{job}-{number}", remark.agent
    attempt, context = f"{key}/attempt-1", store_context(folder, remark.prompt)
    yield Asked(at=remark.asked_at, key=attempt, agent=agent, job=job, attempt=1, input=context, context=context)
    yield Answered(at=remark.at, key=attempt, agent=agent, text=remark.text, model=remark.model, usage=remark.usage)
    if remark.text:
        speech = list(_paragraphs(remark.text, markdown)) or [remark.text]
        yield Settled(at=remark.at, key=key, agent=agent, input=context, answer={"text": remark.text}, speech=speech)


def _paragraphs(text: str, markdown: MarkdownIt) -> Iterator[str]:
    """Without Markdown's marks and blocks of code."""
    for block in markdown.parse(text):
        words = "".join(" " if part.type.endswith("break") else part.content for part in block.children or [])
        if words.strip():
            yield words.strip()


def _stopped(remarks: list[Remark]) -> Stopped:
    speakers = ", ".join(dict.fromkeys(remark.agent for remark in remarks if remark.text))
    return Stopped(at=remarks[-1].at, state=State.DONE, outcome=Outcome(summary=[f"The speakers were: {speakers}."]))
