"""Planted collisions: does Viva find the paper that a reworded proposal was taken from?

    draw DATA         print the source papers, drawn by seed from DATA/arxiv
    check DATA        check collisions.jsonl against that draw
    prepare DATA DIR  make the workspaces DIR/with and DIR/without
    score DIR         count the verdicts of the runs in those workspaces

The proposals are model-written and frozen: tune on other papers.
"""

import argparse
import json
import lzma
import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from viva.engine.log import list_runs
from viva.engine.report import report
from viva.workspace.files import write_atomic
from viva.workspace.root import Workspace

SEED = 20261225
PAPERS = 20
REMOVED = 10
SHORTEST_ABSTRACT = 80
SHARED_RUN = 5
PROPOSAL_WORDS = range(110, 151)

# In an abstract the bare words are too common ("we report", "position encoding"),
# so there they count only where the paper calls itself one.
_KINDS = r"(?:survey|review|position|tutorial|report|workshop|challenge overview)"
_KIND_IN_TITLE = re.compile(rf"\b{_KINDS}\b", re.IGNORECASE)
_KIND_IN_ABSTRACT = re.compile(
    rf"\b(?:this|our|we (?:present|provide|conduct) an?) (?:[\w-]+ ){{0,2}}{_KINDS}\b"
    r"|\bwe (?:\w+ly )?(?:survey|review)\b|\boverview of the .{0,60}\bchallenge\b",
    re.IGNORECASE,
)


class Paper(NamedTuple):
    id: str
    title: str
    abstract: str


class Planted(NamedTuple):
    seed: str
    source: str
    proposal: str


def sample_files(data: Path) -> list[Path]:
    return sorted((data / "arxiv").glob("*.jsonl.xz"))


def sample_lines(data: Path) -> Iterator[str]:
    for file in sample_files(data):
        with lzma.open(file, "rt", encoding="utf-8") as lines:
            yield from lines


def proposes_something(paper: Paper) -> bool:
    return (
        len(paper.abstract.split()) >= SHORTEST_ABSTRACT
        and not _KIND_IN_TITLE.search(paper.title)
        and not _KIND_IN_ABSTRACT.search(" ".join(paper.abstract.split()))
    )


def draw(data: Path) -> list[Paper]:
    records = map(json.loads, sample_lines(data))
    papers = sorted(Paper(each["id"], each["title"], each["abstract"]) for each in records)
    random.Random(SEED).shuffle(papers)
    return list(islice(filter(proposes_something, papers), PAPERS))


def proposals() -> list[Planted]:
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    return [Planted(f"seeds/p{number:02}.md", **json.loads(line)) for number, line in enumerate(lines, 1)]


def proposals_by_workspace() -> dict[str, list[Planted]]:
    planted = proposals()
    return {"with": planted, "without": planted[:REMOVED]}


def word_runs(text: str) -> set[str]:
    words = re.findall(r"\w+", text.casefold())
    return {" ".join(words[start : start + SHARED_RUN]) for start in range(len(words) - SHARED_RUN + 1)}


def faults(planted: list[Planted], papers: list[Paper]) -> Iterator[str]:
    if [each.source for each in planted] != [paper.id for paper in papers]:
        yield "The sources are not the draw, in order."
        return
    for each, paper in zip(planted, papers, strict=True):
        if (length := len(each.proposal.split())) not in PROPOSAL_WORDS:
            yield f"{each.source}: the proposal has {length} words"
        for run in sorted(word_runs(each.proposal) & word_runs(f"{paper.title} {paper.abstract}")):
            yield f'{each.source}: the proposal shares "{run}"'


def print_draw(data: Path) -> None:
    for paper in draw(data):
        print(json.dumps(paper._asdict()))


def check(data: Path) -> None:
    if found := list(faults(proposals(), draw(data))):
        sys.exit("\n".join(found))
    print(f"{PAPERS} proposals match the draw, and none shares {SHARED_RUN} words in a row with its source.")


def viva(*arguments: str | Path) -> None:
    command = [Path(sys.executable).with_name("viva"), *arguments]
    subprocess.run(command, check=True, env=os.environ | {"VIVA_OFFLINE": "1"})


def prepare(data: Path, folder: Path) -> None:
    planted = proposals_by_workspace()
    if any((folder / name).exists() for name in planted):
        sys.exit(f"{folder} already holds a workspace: choose a fresh folder.")
    removed = {each.source for each in planted["without"]}
    filtered = folder / "without.jsonl"
    write_atomic(filtered, "".join(line for line in sample_lines(data) if json.loads(line)["id"] not in removed))
    for name, files in {"with": sample_files(data), "without": [filtered]}.items():
        root = folder / name
        viva("init", root)
        settings = root / "viva.yaml"
        write_atomic(settings, settings.read_text(encoding="utf-8") + "prior_art: [library, catalogue]\n")
        for each in planted[name]:
            write_atomic(root / each.seed, each.proposal + "\n")
        viva("-C", root, "catalogue", "import", *files)


def newest_verdicts(root: Path) -> dict[str, dict[str, Any]]:
    listing = list_runs(Workspace.open(root))
    for run, problem in listing.damaged.items():
        print(f"{root}: run {run} is damaged: {problem}", file=sys.stderr)
    oldest_first = (report(log).details for log in reversed(listing.logs))
    return {details["subject"]: details for details in oldest_first if "subject" in details and "prior_art" in details}


def score_workspace(root: Path, planted: list[Planted], *, holds_sources: bool) -> None:
    verdicts = newest_verdicts(root)
    judged = collided = named = shown = 0
    misses = []
    for each in planted:
        if (details := verdicts.get(each.seed)) is None:
            misses.append(f"{each.seed} ({each.source}): no verdict")
            continue
        collides = details["prior_art"] == "direct-collision"
        names_source = collides and each.source in details["collisions"]
        was_shown = each.source in details["shown"]
        judged += 1
        collided += collides
        named += names_source
        shown += was_shown
        if not names_source if holds_sources else collides:
            misses.append(
                f"{each.seed} ({each.source}): {details['prior_art']}, naming {details['collisions']}, "
                f"source {'shown' if was_shown else 'not shown'}"
            )
    print(
        f"{root.name}: {judged} of {len(planted)} judged, {collided} collisions, "
        f"{named} name the source, source shown for {shown}"
    )
    for miss in misses:
        print(f"  {miss}")


def score(folder: Path) -> None:
    for name, planted in proposals_by_workspace().items():
        score_workspace(folder / name, planted, holds_sources=name == "with")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for name, action, paths in (
        ("draw", print_draw, ["data"]),
        ("check", check, ["data"]),
        ("prepare", prepare, ["data", "folder"]),
        ("score", score, ["folder"]),
    ):
        command = commands.add_parser(name)
        command.set_defaults(action=action)
        for path in paths:
            command.add_argument(path, type=lambda text: Path(text).resolve())
    arguments = vars(parser.parse_args())
    arguments.pop("action")(**arguments)


if __name__ == "__main__":
    main()
