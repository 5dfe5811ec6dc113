"""Scores `viva verify` on HALLMARK, offline: python benchmarks/hallmark.py DATA WORKSPACE

The catalogue and the arXiv sample are imported into WORKSPACE the first time, which takes about a minute.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from catalogue_setup import viva

FLAGS = ("mismatch", "not_found")


def run(workspace: Path, *arguments: object) -> dict:
    command = list(map(str, viva(workspace, *arguments, "--json")))
    done = subprocess.run(command, env=os.environ | {"VIVA_OFFLINE": "1"}, stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)


def bibtex(number: int, entry: dict) -> str:
    """Only the type and the fields. Some values have an unmatched brace, and would be no BibTeX with it."""
    fields = {
        name: value if value.count("{") == value.count("}") else value.replace("{", "").replace("}", "")
        for name, value in entry["fields"].items()
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{entry['bibtex_type']}{{entry{number},\n{lines}}}\n"


def report(entries: list[dict], statuses: list[str]) -> None:
    kinds = defaultdict(Counter)
    for entry, status in zip(entries, statuses, strict=True):
        kind = "valid" if entry["label"] == "VALID" else entry["hallucination_type"]
        kinds[kind]["flagged" if status in FLAGS else status] += 1
    print("| Kind | Entries | Flagged | Unchecked | Verified |\n|---|---|---|---|---|")
    for kind, counts in sorted(kinds.items()):
        shares = " | ".join(f"{counts[name] / counts.total():.1%}" for name in ("flagged", "unchecked", "verified"))
        print(f"| {kind} | {counts.total()} | {shares} |")
    valid = kinds.pop("valid")
    faulty = sum(kinds.values(), Counter())
    f1 = 2 * faulty["flagged"] / (faulty["flagged"] + valid["flagged"] + faulty.total())
    print(f"\nDetection {faulty['flagged'] / faulty.total():.3f}, F1 {f1:.3f}")
    print(f"False positives {valid['flagged']} of {valid.total()} ({valid['flagged'] / valid.total():.1%})")
    print(f"Unchecked {statuses.count('unchecked') / len(statuses):.1%}")


def main(data: Path, workspace: Path) -> None:
    if not (workspace / ".viva").exists():
        run(workspace, "catalogue", "import", *sorted(data.glob("catalogue/*.xz")), *sorted(data.glob("arxiv/*.xz")))
    lines = (data / "hallmark" / "dev_public.jsonl").read_text(encoding="utf-8").splitlines()
    entries, file = list(map(json.loads, lines)), workspace / "hallmark.bib"
    file.write_text("\n".join(bibtex(number, entry) for number, entry in enumerate(entries)), encoding="utf-8")
    start = time.perf_counter()
    results = run(workspace, "verify", file)["results"]
    seconds, times = time.perf_counter() - start, os.times()
    report(entries, [result["status"] for result in results])
    print(f"{seconds:.1f} s wall; {times.children_user + times.children_system:.1f} s CPU, with any import")
    (workspace / "hallmark.json").write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
