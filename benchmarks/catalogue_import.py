"""Import against bare tantivy, and at several times the size: `python benchmarks/catalogue_import.py DATA [TIMES]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from catalogue_setup import QUERIES, cost, query_milliseconds, viva, write_corpus


def main(data: Path, times: int, scratch: Path) -> None:
    corpus = write_corpus(data, scratch / "real.jsonl")
    bare = cost([sys.executable, Path(__file__).with_name("catalogue_bare.py"), corpus, scratch / "bare"], scratch)
    real = cost(viva(scratch / "real", "catalogue", "import", corpus), scratch)
    print(f"bare tantivy: {bare}\nimport: {real}")
    print(f"import / bare: {real.wall / bare.wall:.2f} wall, {real.cpu / bare.cpu:.2f} CPU", flush=True)
    if times > 1:
        corpus = write_corpus(data, scratch / "large.jsonl", times)
        large = cost(viva(scratch / "large", "catalogue", "import", corpus), scratch)
        small_query, large_query = (query_milliseconds(scratch / name, QUERIES) for name in ("real", "large"))
        print(f"import of {times} times the records (synthetic): {large}")
        wall, cpu, resident, allocated = (after / before for after, before in zip(large, real, strict=True))
        print(f"synthetic / real: {wall:.1f} wall, {cpu:.1f} CPU, {allocated:.2f} allocated, {resident:.2f} resident")
        print(
            f"warm query: {small_query:.1f} ms real, {large_query:.1f} ms synthetic, {large_query / small_query:.1f}x"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1, Path(folder))
