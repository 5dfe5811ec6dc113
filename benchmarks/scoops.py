"""Planted scoops and real days: `python benchmarks/scoops.py WORKSPACE PLANTED.json DATA/arxiv/arxiv-05.jsonl.xz`.

PLANTED.json lists objects with `idea` (a slug of the workspace), `title` and `abstract`. The workspace is only read.
"""

import json
import lzma
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import viva
from viva.library.inbox import inbox
from viva.library.scoops import alerts, watched_ideas
from viva.workspace.papers import Paper, StoredPaper, new_folder

DAYS = 10
FIELD = "cs.RO"


def paper_of(row: dict[str, str], name: str) -> Paper:
    return Paper(id=name, title=row["title"], summary=row["abstract"], matched_groups=["all"], fetched_at="2999-01-01")


def busiest_days(shard: Path) -> list[list[dict[str, str]]]:
    days = defaultdict(list)
    with lzma.open(shard, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            days[row["update_date"]].append(row)
    return sorted(days.values(), key=lambda rows: -sum(FIELD in row["categories"] for row in rows))[:DAYS]


def measure(workspace: viva.Workspace, planted: list[dict[str, str]], days: list[list[dict[str, str]]]) -> None:
    scoops = [paper_of(row, f"planted-{number}") for number, row in enumerate(planted)]
    real = [paper_of(row, row["id"]) for rows in days for row in rows]
    watched = watched_ideas(workspace)
    for label, ideas in (("with queries", watched), ("without", [idea._replace(queries=[]) for idea in watched])):
        pairs = {(alert.id, alert.idea) for alert in alerts(workspace, ideas, scoops)}
        own = {(scoop.id, row["idea"]) for scoop, row in zip(scoops, planted, strict=True)}
        raised = alerts(workspace, ideas, real)
        print(f"  {label}: planted {len(pairs & own)} of {len(own)}, {dict(Counter(idea for _, idea in pairs & own))}")
        print(f"    missed: {sorted(name for name, _ in own - pairs)}; for another idea: {len(pairs - own)}")
        print(f"    real: {len(raised)}", *(f"\n      {one.idea}: {one.id} {one.title}" for one in raised), flush=True)
    for paper in [*scoops, *(paper_of(row, row["id"]) for row in days[0] if FIELD in row["categories"])]:
        StoredPaper(paper, new_folder(workspace, paper)).save()
    listed = inbox(workspace, peek=True).results
    print(
        f"  the inbox of {len(listed)} begins:", *(one.id + "!" * bool(one.overlaps) for one in listed[: len(scoops)])
    )


def main(source: Path, planted: Path, shard: Path, folder: Path) -> None:
    days = busiest_days(shard)
    in_field = sum(FIELD in row["categories"] for rows in days for row in rows)
    print(f"{len(days)} days, {sum(map(len, days))} papers, {in_field} in {FIELD}")
    for embeddings in ("false", "true"):
        root = folder / embeddings
        viva.init(root)
        shutil.copytree(source / "ideas", root / "ideas", dirs_exist_ok=True)
        (root / "viva.yaml").write_text(f"embeddings: {embeddings}\n")
        print(f"embeddings: {embeddings}")
        measure(viva.Workspace.open(root), json.loads(planted.read_text()), days)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(*map(Path, [*sys.argv[1:], temporary]))
