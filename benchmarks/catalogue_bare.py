"""The least that indexing can cost, as a baseline: `python benchmarks/catalogue_bare.py FILE FOLDER`."""

import json
import sys
from pathlib import Path

import tantivy


def main(source: Path, folder: Path) -> None:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw")
    for field in ("title", "authors", "abstract"):
        builder.add_text_field(field, stored=True, tokenizer_name="en_stem")
    folder.mkdir()
    with tantivy.Index(builder.build(), str(folder)).writer() as writer, source.open(encoding="utf-8") as file:
        for record in map(json.loads, file):
            writer.add_document(
                tantivy.Document(**{key: record[key] for key in ("id", "title", "authors", "abstract")})
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
