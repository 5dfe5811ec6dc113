"""What the catalogue's and the search's benchmarks share: their data, and timing a process or a query."""

import json
import lzma
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

QUERIES = [
    "tactile insertion",
    "diffusion policy for dexterous manipulation",
    "speculative decoding",
    "hallucination in vision language models",
    "gaussian splatting",
    "reinforcement learning from human feedback",
    "low-resource machine translation",
    "medical image segmentation with few labels",
    "retrieval augmented generation",
    "graph neural network oversmoothing",
]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU, {self.megabytes:.0f} MB"


def records(data: Path) -> Iterator[dict]:
    for shard in sorted((data / "arxiv").glob("*.jsonl.xz")):
        with lzma.open(shard, "rt", encoding="utf-8") as file:
            yield from map(json.loads, file)


def write_corpus(data: Path, path: Path, copies: int = 1) -> Path:
    """Copies after the first are synthetic: the same texts, with other ids and one new word in each title."""
    with path.open("w", encoding="utf-8") as file:
        for number, record in enumerate(records(data)):
            print(json.dumps(record), file=file)
            for copy in range(1, copies):
                month, title = record["id"].rpartition("/")[2][2:4], f"{record['title']} synthetic{copy}x{number}"
                name = f"{30 + copy * 2 + number // 100_000}{month}.{number % 100_000:05}"
                print(json.dumps(record | {"id": name, "title": title}), file=file)
    return path


def viva(workspace: Path, *arguments: object) -> list[object]:
    workspace.mkdir(exist_ok=True)
    (workspace / "viva.yaml").touch()
    return [sys.executable, "-m", "viva", "-C", workspace, *arguments]


def cost(command: list[object], scratch: Path) -> Cost:
    """With compiled bytecode, as an installed package has. The memory is the peak, mapped files included."""
    environment = os.environ | {"VIVA_OFFLINE": "1", "PYTHONDONTWRITEBYTECODE": ""}
    environment["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def query_milliseconds(root: Path, queries: list[str]) -> float:
    """The median of warm calls of `viva.search`, each with its look for changed files."""
    from viva import Workspace, search

    workspace, times = Workspace.open(root), []
    for query in queries * 6:
        start = time.perf_counter()
        assert search(workspace, query, keyword=True)
        times.append(time.perf_counter() - start)
    return median(times[len(queries) :]) * 1000
