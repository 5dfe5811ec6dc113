"""Text with boxes against pypdf's plain text, in CPU time: `python benchmarks/pdf_speed.py FOLDER_OF_PDFS`.

Viva's time covers the reading text, its sections, each character's glyph and the box of every line. The readers take
turns on each file, and the best of three rounds counts. pdfium's bare text is the least that Viva could take.
"""

import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pypdf
import pypdfium2

from viva.library.pdf.boxes import PrintedText

ROUNDS = 3


def with_viva(pdf: Path) -> object:
    printed = PrintedText(pdf)
    return printed.boxes([(0, len(printed.document.text))])


def with_pypdf(pdf: Path) -> object:
    return [page.extract_text() for page in pypdf.PdfReader(pdf).pages]


def with_pdfium(pdf: Path) -> object:
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


def seconds(read: Callable[[Path], object], pdf: Path) -> float:
    start = time.process_time()
    read(pdf)
    return time.process_time() - start


def main(folder: Path) -> None:
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    readers = {"Viva, with boxes": with_viva, "pypdf": with_pypdf, "pdfium, bare text": with_pdfium}
    totals = dict.fromkeys(readers, 0.0)
    for pdf in sorted(folder.glob("*.pdf")):
        rounds = [{name: seconds(read, pdf) for name, read in readers.items()} for _ in range(ROUNDS)]
        for name in readers:
            totals[name] += min(times[name] for times in rounds)
    for name, total in totals.items():
        print(f"{name}: {total:.2f} s, {totals['pypdf'] / total:.1f} times pypdf's speed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
