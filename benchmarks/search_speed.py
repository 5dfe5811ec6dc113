"""Keyword search against ripgrep over one file a paper: `python benchmarks/search_speed.py DATA`."""

import json
import sys
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from catalogue_setup import QUERIES, Cost, cost, query_milliseconds, records, viva, write_corpus


def write_files(data: Path, folder: Path) -> None:
    """Laid out as a library is, in Viva and in Dr. Heidi."""
    for record in records(data):
        path = folder / record["update_date"][:7] / record["id"].replace("/", "_") / "metadata.json"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(record, indent=2), encoding="utf-8")


def main(data: Path, scratch: Path) -> None:
    workspace, files = scratch / "workspace", scratch / "papers"
    cost(viva(workspace, "catalogue", "import", write_corpus(data, scratch / "real.jsonl")), scratch)
    write_files(data, files)
    pairs = [
        (
            cost(viva(workspace, "search", "--keyword", query), scratch),
            cost(["rg", "--ignore-case", "--files-with-matches", query.split()[0], files], scratch),
        )
        for query in [QUERIES[0], *QUERIES]
    ]
    ours, ripgrep = (Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*pairs[1:], strict=True))
    print(f"viva search --keyword: {ours}\nripgrep: {ripgrep}")
    print(f"ripgrep / viva: {ripgrep.wall / ours.wall:.2f} wall, {ripgrep.cpu / ours.cpu:.2f} CPU")
    abstracts = [record["abstract"] for record in islice(records(data), 0, 10_000, 1_000)]
    print(f"warm query: {query_milliseconds(workspace, QUERIES):.1f} ms")
    print(f"warm query of a whole abstract: {query_milliseconds(workspace, abstracts):.1f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
