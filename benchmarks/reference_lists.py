"""Typeset a bibliography in several styles, read each PDF's reference list, and compare the fields with the source.

Usage: python benchmarks/reference_lists.py BIBLIOGRAPHY [COUNT]. It needs pdflatex and bibtex.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from rapidfuzz import fuzz

from viva.evidence.references.written import read_references
from viva.library.bibliography.reading import read_bibliography
from viva.library.bibliography.writing import to_bibtex
from viva.workspace.files import slugify

# Each style with its layout, and whether it needs natbib.
STYLES = {
    "plain": ("onecolumn", False),
    "ieeetr": ("twocolumn", False),
    "acm": ("twocolumn", False),
    "alpha": ("onecolumn", False),
    "siam": ("onecolumn", False),
    "apalike": ("twocolumn", True),
    "plainnat": ("onecolumn", True),
    "abbrvnat": ("twocolumn", True),
}
PAGE = r"""\documentclass[%s]{article}\usepackage{url,amsmath,amssymb}%s
\begin{document}\section{Introduction}%s\nocite{*}\bibliographystyle{%s}\bibliography{works}\end{document}"""


def letters(text):
    return slugify(text, limit=10_000).replace("-", "")


def fields(reference):
    return {
        "title": letters(reference.title),
        "authors": [letters(one.family.split()[-1]) for one in reference.authors],
        "year": reference.year,
        "venue": "" if re.match("(?i)arxiv|corr", reference.venue) else letters(reference.venue),
        "doi": reference.doi,
    }


def typeset(folder, style):
    layout, natbib = STYLES[style]
    body = "These works are cited only to be listed below. " * 30
    (folder / f"{style}.tex").write_text(PAGE % (layout, r"\usepackage{natbib}" * natbib, body, style))
    latex = ["pdflatex", "-interaction=batchmode", "-no-shell-escape"]
    for command in (latex, ["bibtex"], latex):
        subprocess.run([*command, style], cwd=folder, capture_output=True, check=False)
    return folder / f"{style}.pdf"


def score(sources, read):
    """A field that was read is right or wrong. One that the source has and the reading lacks is empty."""
    counts = Counter()
    for source in sources:
        nearest = max(read, key=lambda one: fuzz.partial_ratio(source.title.lower(), one.text.lower()))
        for (name, right), found in zip(fields(source).items(), fields(nearest).values(), strict=True):
            if found or right:
                # A source's venue often goes on to the town and the dates, which the reading leaves out.
                is_right = found == right or (name == "venue" and found and right.startswith(found))
                counts[name, "right" if is_right else "wrong" if found else "empty"] += 1
    return counts


def main(path, count=100):
    """Titles with maths or other scripts are left out: they don't print as they are typed."""
    usable = [one for one in read_bibliography(Path(path))[0] if re.fullmatch(r"[^$\\\u0250-\uffff]+", one.title)]
    distinct = list({letters(one.title)[:25]: one for one in usable if one.authors}.values())
    sources = distinct[:: max(1, len(distinct) // int(count))][: int(count)]
    papers = [one.to_paper().model_copy(update={"id": f"work{at}"}) for at, one in enumerate(sources)]
    print(f"{len(sources)} works; right/empty/wrong. Only natbib's styles print DOIs.")
    with TemporaryDirectory() as scratch:
        Path(scratch, "works.bib").write_text(to_bibtex(papers))
        for style in STYLES:
            read, _ = read_references(typeset(Path(scratch), style))
            counts = score(sources, read)
            cells = (
                f"{name} " + "/".join(str(counts[name, outcome]) for outcome in ("right", "empty", "wrong"))
                for name in fields(sources[0])
            )
            print(f"{style:9} entries {len(read)}", *cells, sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
