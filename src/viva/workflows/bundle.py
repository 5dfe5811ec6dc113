"""A run as a zip file that unpacks into a workspace, where a colleague can replay it and branch from it."""

import io
import json
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from viva.engine.events import Answered, Decided, Settled, Stepped
from viva.engine.log import LOG, RunLog
from viva.engine.report import report
from viva.workspace.claims import CLAIMS, read_digest
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text, sha256, write_atomic
from viva.workspace.notes import GAPS, NOTES, has_notes
from viva.workspace.papers import StoredPaper, stored_papers
from viva.workspace.root import Workspace

_README = """# {title}

This folder is a Viva workspace that holds the run `{run}` ({state}). {notice}

- `decisions.md` tells what each agent said and what code ruled.
- `manifest.json` lists the papers with their PDFs' hashes, the searches with their dates, and the models.
- `runs/` has the log and the answers, `agents/` the specs, and `viva.yaml` the settings.
- `ideas/` and `papers/` have the results, and the records and claims that they rest on.

In this folder:

```sh
viva serve  # replay the run
viva branch {run}  # list its steps
viva branch {run} --from STEP --note "Assume one GPU."
```

There are no PDFs here. A branch works on ideas from the claims' quotes, and fetches a PDF that it must read.
`viva add FILE` supplies one that can't be fetched.
"""


def export_run(workspace: Workspace, log: RunLog, out: Path, force: bool) -> Path:
    if out.is_dir():
        raise BadInput(f"{out} is a folder.", f"Name a file, such as {out / log.id}.zip.")
    if out.exists() and not force:
        raise BadInput(f"{out} exists.", "Name another file, or replace it with --force.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, text in _contents(workspace, log).items():
            bundle.writestr(name, text)
    write_atomic(out, packed.getvalue())
    return out.resolve()


def _contents(workspace: Workspace, log: RunLog) -> dict[str, str]:
    clean = Cleaner(workspace)
    events = "".join(json.dumps(clean(e.model_dump(mode="json")), ensure_ascii=False) + "\n" for e in log.events)
    named = set(re.findall(r'"([^"\\\s]+)"', events))
    papers = [stored for stored in stored_papers(workspace) if named & {stored.paper.id, *stored.paper.aliases}]
    files = [*_outputs(workspace, log), *(path for stored in papers for path in _records(stored))]
    texts = {workspace.relative(path): read_text(path) for path in files}
    texts |= {f"agents/{agent}.md": f"{spec}\n" for agent, spec in log.started.specs.items()}
    texts |= {
        f"runs/{log.id}/answers/{event.key}.json": "" if event.fault else event.text
        for event in log.events
        if isinstance(event, Answered)
    }
    texts |= {
        "README.md": _README.format(title=log.started.title, run=log.id, state=log.state, notice=log.started.notice),
        "decisions.md": "\n\n".join(_decisions(log)) + "\n",
        "manifest.json": json.dumps(_manifest(log, papers), indent=2, ensure_ascii=False) + "\n",
        "viva.yaml": yaml.safe_dump(clean(log.started.settings) | {"backend": None}, sort_keys=False),
    }
    return {name: clean(text) for name, text in texts.items()} | {f"runs/{log.id}/{LOG}": events}


def _outputs(workspace: Workspace, log: RunLog) -> Iterator[Path]:
    """A log may come from somebody else, so what it names is taken only from inside the workspace."""
    for name in report(log).outputs:
        path = workspace.root / name
        if path.is_file() and path.resolve().is_relative_to(workspace.root) and ".." not in path.parts:
            yield path


def _records(stored: StoredPaper) -> list[Path]:
    """Notes may be the user's own, so they go along only where they are the digest."""
    digest = [CLAIMS] if (stored.folder / CLAIMS).exists() else [NOTES, GAPS] if has_notes(stored.folder) else []
    return [path for name in ("metadata.json", *digest) if (path := stored.folder / name).is_file()]


def _decisions(log: RunLog) -> Iterator[str]:
    threads: dict[str, list[str]] = {}
    for event in log.events:
        if isinstance(event, Decided):
            said = f"code: {event.text}"
        elif isinstance(event, Settled):
            said = f"{event.agent}: {event.error or ' '.join(event.speech)}"
        else:
            continue
        threads.setdefault(event.key.partition("/")[0], []).append(f"- `{event.key}`, {' '.join(said.split())}")
    yield f"# Decisions in {log.started.title}"
    for thread, lines in threads.items():
        yield "\n".join([f"## {thread}\n", *lines])


def _manifest(log: RunLog, papers: list[StoredPaper]) -> dict[str, Any]:
    results = [(event.key, event.result) for event in log.events if isinstance(event, Stepped)]
    return {
        "run": log.id,
        "started": log.started.at.isoformat(),
        "backend": log.started.backend,
        "models": sorted({event.model for event in log.events if isinstance(event, Answered) and event.model}),
        "papers": [_source(stored) for stored in papers],
        "searches": [
            {"step": key} | {name: result.get(name) for name in ("date", "queries", "sources")}
            for key, result in results
            if isinstance(result, dict) and {"date", "sources"} <= result.keys()
        ],
    }


def _source(stored: StoredPaper) -> dict[str, Any]:
    digest = read_digest(stored)
    quoted = {claim.pdf_sha256 for claim in digest.claims if claim.pdf_sha256} if digest else set()
    hashes = sorted(quoted) or ([sha256(stored.pdf.read_bytes())] if stored.pdf else [])
    fields = {"id", "title", "arxiv_id", "version", "doi", "pdf_url", "fetched_at"}
    return stored.paper.model_dump(include=fields, exclude_none=True) | {"pdf_sha256": hashes}


class Cleaner:
    """Takes this computer's paths and keys out of text, where an error message or an answer may have put them."""

    def __init__(self, workspace: Workspace) -> None:
        self.keys = [key.strip() for name, key in os.environ.items() if name.endswith("_KEY") and len(key.strip()) > 7]
        self.folders = {f"{workspace.root}{os.sep}": "", str(workspace.root): "."}
        anchor = Path(workspace.root.anchor)
        tops = "|".join(re.escape(str(top)) for top in anchor.iterdir())
        self.elsewhere = re.compile(rf"(?<![\w/.~-])(?:{tops})(?:[/\\][^\s/\\\"'`]+)*[/\\]")

    def __call__(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self(inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [self(inner) for inner in value]
        if not isinstance(value, str):
            return value
        for private, shown in (dict.fromkeys(self.keys, "[key]") | self.folders).items():
            value = value.replace(private, shown)
        return self.elsewhere.sub("…/", value)
