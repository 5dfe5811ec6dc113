"""A draft's context as the library grows: `python benchmarks/context_size.py`. All digests and ideas are synthetic."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from viva import init

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.synthetic import draft_contexts, fill_library

SIZES = [(30, 0), (30, 10), (1_000, 0), (1_000, 300)]


def main() -> None:
    print("| Synthetic digests | Earlier ideas | Characters in each of 3 drafts' contexts | CPU seconds, cold cache |")
    print("|---|---|---|---|")
    for digests, ideas in SIZES:
        with TemporaryDirectory() as folder:
            workspace = init(Path(folder) / "workspace")
            fill_library(workspace, digests, ideas)
            began = time.process_time()
            sizes = ", ".join(f"{len(context):,}" for context in draft_contexts(workspace))
            print(f"| {digests:,} | {ideas} | {sizes} | {time.process_time() - began:.1f} |")


if __name__ == "__main__":
    main()
