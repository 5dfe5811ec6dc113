"""Checking quotes against a paper."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from viva.cli.options import Json, workspace_of
from viva.cli.output import show
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text
from viva.workspace.ids import parse_arxiv

if TYPE_CHECKING:
    from viva.evidence.quote_report import QuoteResult

app = typer.Typer()


@app.command()
def quote(
    context: typer.Context,
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="A library paper by any name, or a PDF's path.")],
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The quote.")] = None,
    file: Annotated[Path | None, typer.Option(metavar="F", help="A file of quotes, one a line.")] = None,
    as_json: Json = False,
) -> int:
    """Check that a paper says just these words, and give the page."""
    from viva.evidence.quote_report import check_in_paper, check_in_pdf

    quotes = _quotes(text, file)
    if _is_path(paper):
        report = check_in_pdf(Path(paper), quotes)
    else:
        report = check_in_paper(workspace_of(context), paper, quotes)
    found = sum(result.found for result in report.results)
    lines = [_describe(result, checked=not report.no_full_text) for result in report.results]
    show(report, [*lines, f"Found: {found} of {len(quotes)}."] if file else lines, as_json)
    return int(found < len(quotes))


def _quotes(text: str | None, file: Path | None) -> list[str]:
    if (text is None) == (file is None):
        raise BadInput("Give either a quote or --file.", 'For example: viva quote PAPER "its words".')
    lines = read_text(file).split("\n") if file else [text or ""]
    if quotes := [line.strip() for line in lines if line.strip()]:
        return quotes
    raise BadInput(f"{file} holds no quote." if file else "The quote is empty.", "Give the words to look for.")


def _is_path(paper: str) -> bool:
    return Path(paper).is_file() or (paper.lower().endswith(".pdf") and "://" not in paper and not parse_arxiv(paper))


def _describe(result: "QuoteResult", checked: bool) -> str:
    pages = f"p. {result.page}" if result.page == result.last_page else f"pp. {result.page}-{result.last_page}"
    if result.found:
        return f"Found, {pages}: {result.text}"
    if result.in_references:
        return f"Only in the reference list, {pages}, which is not the paper's own text: {result.text}"
    lines = [f"{'Not found' if checked else 'Not checked, for want of the full text'}: {result.quote}"]
    if result.in_abstract:
        lines.append("  The abstract on record has these words.")
    if near := result.closest:
        lines.append(f"  Closest, p. {near.page}{' (reference list)' if near.in_references else ''}: {near.text}")
    return "\n".join(lines)
