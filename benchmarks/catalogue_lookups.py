"""What checking a long bibliography asks of the catalogue: `python benchmarks/catalogue_lookups.py DATA`."""

import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from viva import init
from viva.library.catalogue.intake import import_files
from viva.library.catalogue.store import Catalogue


def main(data: Path, folder: Path) -> None:
    workspace = init(folder)
    print(import_files(workspace, [*data.glob("catalogue/*.jsonl.xz"), *data.glob("arxiv/*.jsonl.xz")]))
    lines = [line for path in data.glob("hallmark/dev*.jsonl") for line in path.read_bytes().splitlines()]
    references = [json.loads(line)["fields"] for line in lines]
    start = time.process_time()
    catalogue = Catalogue.open(workspace)
    for fields in references:
        catalogue.by_doi(fields.get("doi") or "")
        catalogue.by_title(fields["title"])
        catalogue.like_title(fields["title"])
    pairs = len(catalogue.coverage())
    print(f"{len(references)} references and {pairs} venue-years: {time.process_time() - start:.1f} s CPU")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
