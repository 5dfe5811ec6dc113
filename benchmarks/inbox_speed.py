"""Times whole processes on a library of 10,000 waiting papers: `python benchmarks/inbox_speed.py DATA/arxiv`."""

import json
import lzma
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

import viva
from viva.workspace.papers import Paper, new_folder

PAPERS = 10_000
REPEATS = 5
SEED = "# Planning with world models\n\nCan a robot plan its grasps inside a learned video model?\n"


def fill(workspace: viva.Workspace, data: Path) -> list[str]:
    with lzma.open(data / "arxiv-02.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in islice(lines, PAPERS)]
    for row in rows:
        dates = {"published": row["update_date"], "fetched_at": f"{row['update_date']}T00:00:00+00:00"}
        paper = Paper(id=row["id"], title=row["title"], summary=row["abstract"], matched_groups=["all"], **dates)
        folder = new_folder(workspace, paper)
        folder.mkdir(parents=True)
        (folder / "metadata.json").write_text(paper.model_dump_json(), encoding="utf-8")
    (workspace.seeds / "planning.md").write_text(SEED)
    return [row["id"] for row in rows]


def timed(workspace: viva.Workspace, *arguments: str, exits: int = 0) -> tuple[float, float]:
    """Wall and CPU seconds."""
    command = [sys.executable, "-m", "viva", "-C", str(workspace.root), *arguments, "--json"]
    wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, env=os.environ | {"VIVA_OFFLINE": "1"}, capture_output=True, text=True)
    if done.returncode != exits:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


def report(name: str, times: list[tuple[float, float]]) -> None:
    wall, cpu = map(median, zip(*times, strict=True))
    print(f"{name}: {wall:.2f} s, {cpu:.2f} CPU-s", flush=True)


def main(data: Path, folder: Path) -> None:
    workspace = viva.init(folder)
    ids = fill(workspace, data)
    report("inbox, cold", [timed(workspace, "inbox")])
    report("inbox, warm", [timed(workspace, "inbox") for _ in range(REPEATS)])
    report("inbox keep", [timed(workspace, "inbox", "keep", ids[0])])
    report("inbox, after a keep", [timed(workspace, "inbox")])
    # Offline, the scout does all that comes before its first request, and then reports that it is incomplete.
    report("scout, warm and offline", [timed(workspace, "scout", exits=1) for _ in range(REPEATS)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
