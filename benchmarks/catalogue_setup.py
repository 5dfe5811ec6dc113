"""What the catalogue's and the search's benchmarks share: their data, and timing a process or a query."""

import json
import lzma
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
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
    resident: float  # peak MB, with the pages of mapped files, which the kernel can take back
    allocated: float  # peak MB, without them

    def __str__(self) -> str:
        memory = f"{self.allocated:.0f} MB allocated, {self.resident:.0f} MB resident with mapped files"
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU, {memory}"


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
    """With compiled bytecode, as an installed package has."""
    environment = os.environ | {"VIVA_OFFLINE": "1", "PYTHONDONTWRITEBYTECODE": ""}
    environment["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(1) as pool:
        allocated = pool.submit(peak_allocated, process.pid)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    if status:
        raise SystemExit(f"{command} failed.")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, allocated.result())


def peak_allocated(pid: int) -> float:
    """Linux keeps no peak of `RssAnon`, so it is sampled until the process ends."""
    peak = 0
    with suppress(FileNotFoundError, ProcessLookupError):
        while found := re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()):
            peak = max(peak, int(found[1]))
            time.sleep(0.02)
    return peak / 1024


def query_milliseconds(root: Path, queries: list[str]) -> float:
    """The median of warm calls of `viva.search`, each with its look for changed files."""
    from viva import Workspace, search

    workspace, times = Workspace.open(root), []
    for query in queries * 6:
        start = time.perf_counter()
        assert search(workspace, query, keyword=True)
        times.append(time.perf_counter() - start)
    return median(times[len(queries) :]) * 1000
