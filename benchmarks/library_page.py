"""Times the viewer's library on 10,000 papers: `python benchmarks/library_page.py DATA/arxiv`."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from starlette.testclient import TestClient

import viva
from inbox_speed import fill
from viva.web.app import create_app

REQUESTS = {
    "first page": "",
    "page 200": "n=200",
    "search": "q=world+model+planning",
    "search, page 3": "q=learning+from+demonstrations&n=3",
}


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def main(data: Path, folder: Path) -> None:
    workspace = viva.init(folder)
    fill(workspace, data)
    bare = seconds(lambda: [json.loads(path.read_bytes()) for path in workspace.papers.glob("*/*/metadata.json")], 3)
    print(f"reading every metadata.json: {bare * 1000:.0f} ms", flush=True)
    with TestClient(create_app(workspace), base_url="http://127.0.0.1") as client:

        def ask(query: str) -> None:
            if not client.get(f"/api/library?{query}").json()["papers"]:
                sys.exit(f"`{query}` found nothing.")

        print(f"the first request, which builds the caches: {seconds(partial(ask, ''), 1):.1f} s", flush=True)
        for name, query in REQUESTS.items():
            taken = seconds(partial(ask, query), 31)
            print(f"{name}: {taken * 1000:.1f} ms, {bare / taken:.0f} times faster", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
