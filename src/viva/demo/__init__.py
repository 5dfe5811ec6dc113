"""`viva demo`: the real workflows and checks, on fictional papers and recorded answers."""

from collections.abc import Callable
from pathlib import Path

from viva.engine.events import State
from viva.engine.log import RunLog, list_runs
from viva.engine.report import report
from viva.engine.runner import Launch, advance
from viva.library.add import add
from viva.workflows.digest import start_digest
from viva.workflows.ideate import start_ideate
from viva.workflows.registry import WORKFLOWS
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.files import write_atomic
from viva.workspace.root import Workspace
from viva.workspace.scaffold import init

SAMPLE = Path(__file__).parent / "sample"
RECORDINGS = Path(__file__).parent / "recordings"
IDEAS = 3
NOTICE = (
    "This is a demo. The answers were recorded from a real model, and code checked them afresh. "
    "The papers are fictional samples, and so is the catalogue that stands in for arXiv as the prior-art source."
)
_CATALOGUE = "fictional-catalogue.jsonl"
_SETTINGS = f"""\
format: 1
# The fictional catalogue stands in for arXiv, and the demo needs no network. For real work, make a new workspace.
catalogue: [{_CATALOGUE}]
catalogue_is_wide: true
prior_art: [library, catalogue]
web_search: false
embeddings: false
"""


def run_demo(folder: Path) -> tuple[Workspace, RunLog]:
    """Make the demo, or finish one that was interrupted. Return its ideate run."""
    workspace, log = play(folder, lambda workflow: Launch("recorded", RECORDINGS / workflow, True, NOTICE))
    if log.state is not State.DONE:
        raise VivaError(f"The demo's run is {log.state}. {' '.join(report(log).failures)}", "Try a new folder.")
    return workspace, log


def play(folder: Path, launch: Callable[[str], Launch]) -> tuple[Workspace, RunLog]:
    """Take the digest and then ideation as far as they go, and return the last run reached."""
    workspace, papers = _sample_workspace(folder)
    log = _resumed(workspace, "digest") or start_digest(workspace, papers, False, launch("digest"))
    if log.state is State.DONE:
        log = _resumed(workspace, "ideate") or start_ideate(workspace, "", IDEAS, launch("ideate"))
    return workspace, log


def _sample_workspace(folder: Path) -> tuple[Workspace, list[str]]:
    """Return the workspace and the papers to digest. The last stays unread: it has done what the seed proposes."""
    folder = folder.expanduser()
    if folder.exists() and not (folder / _CATALOGUE).exists() and (folder.is_file() or any(folder.iterdir())):
        raise BadInput(f"{folder} is not empty, and the demo would put fictional papers in it.", "Name a new folder.")
    files = {_CATALOGUE: (SAMPLE / "catalogue.jsonl").read_bytes(), "viva.yaml": _SETTINGS.encode()}
    files["README.md"] = f"# Fictional sample workspace\n\n{NOTICE} Cite nothing from here.\n".encode()
    files |= {f"seeds/{seed.name}": seed.read_bytes() for seed in SAMPLE.glob("seeds/*.md")}
    for name, content in files.items():
        if not (folder / name).exists():
            write_atomic(folder / name, content)
    workspace = init(folder)
    ids = []
    for pdf in sorted(SAMPLE.glob("papers/*.pdf")):
        added = add(workspace, [str(pdf)])
        ids += [paper.id for paper in (*added.added, *added.existing)]
    return workspace, ids[:-1]


def _resumed(workspace: Workspace, workflow: str) -> RunLog | None:
    first = next((log for log in reversed(list_runs(workspace).logs) if log.started.workflow == workflow), None)
    return first and advance(workspace, first.folder, WORKFLOWS)
