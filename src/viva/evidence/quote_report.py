"""Quotes checked against a PDF or a library paper, with where each is printed."""

import logging
from pathlib import Path

from pydantic import BaseModel

from viva.evidence.quotes import Match, Source
from viva.library.fulltext import fetch_pdf
from viva.library.lookup import find_paper
from viva.library.pdf.boxes import Box, PrintedText
from viva.workspace.errors import VivaError
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class Closest(BaseModel):
    text: str
    page: int | None
    in_references: bool


class QuoteResult(BaseModel):
    """`found` means in the paper's own text. Words that stand only in its reference list or its record are not."""

    quote: str
    found: bool = False
    page: int | None = None
    last_page: int | None = None
    text: str | None = None
    boxes: list[Box] = []
    in_references: bool = False
    in_abstract: bool = False
    closest: Closest | None = None


class QuoteReport(BaseModel):
    """`no_full_text` says why there was no PDF to check against."""

    results: list[QuoteResult]
    no_full_text: str | None = None


def quote_boxes(pdf: Path, quote: str) -> list[Box]:
    """One box for each printed line of the quote, and none if the PDF does not hold it."""
    printed = PrintedText(pdf)
    match = Source.of_document(printed.document).find(quote)
    return printed.boxes(match.spans) if match else []


def check_in_pdf(pdf: Path, quotes: list[str]) -> QuoteReport:
    printed = PrintedText(pdf)
    source = Source.of_document(printed.document)
    return QuoteReport(results=[_check(printed, source, quote) for quote in quotes])


def check_in_paper(workspace: Workspace, name: str, quotes: list[str]) -> QuoteReport:
    """The abstract on record confirms nothing, since it can differ from the PDF's. It is only mentioned."""
    stored = find_paper(workspace, name)
    abstract = Source.of_text(stored.paper.summary)
    try:
        report = check_in_pdf(fetch_pdf(workspace, stored), quotes)
    except VivaError as error:
        if stored.pdf:
            raise
        logger.warning("%s %s", error.message, error.hint)
        report = QuoteReport(results=[QuoteResult(quote=quote) for quote in quotes], no_full_text=error.message)
    for result in report.results:
        result.in_abstract = not result.found and bool(abstract.find(result.quote))
    return report


def _check(printed: PrintedText, source: Source, quote: str) -> QuoteResult:
    match = source.find(quote)
    if match is None:
        return QuoteResult(quote=quote, closest=_closest(source.closest(quote)))
    return QuoteResult(
        quote=quote,
        found=not match.in_references,
        page=match.page,
        last_page=match.last_page,
        text=match.text,
        boxes=[_rounded(box) for box in printed.boxes(match.spans)],
        in_references=match.in_references,
    )


def _closest(match: Match | None) -> Closest | None:
    return Closest(text=match.text, page=match.page, in_references=match.in_references) if match else None


def _rounded(box: Box) -> Box:
    return Box(box.page, *(round(edge, 1) for edge in (box.left, box.bottom, box.right, box.top)))
