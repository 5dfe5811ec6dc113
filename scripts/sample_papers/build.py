"""Typesets the demo's fictional papers from the Markdown beside this file: `python scripts/sample_papers/build.py`."""

from collections.abc import Iterator
from pathlib import Path

import frontmatter
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from reportlab import rl_config
from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, KeepTogether, PageTemplate, Paragraph, Table

SOURCES = Path(__file__).resolve().parent
PAPERS = SOURCES.parents[1] / "src/viva/demo/sample/papers"
NOTICE = "This paper is a fictional sample written for Viva's demo. Its results are invented."
MARGIN = 84

MARKDOWN = MarkdownIt().enable("table")
BASE = ParagraphStyle("base", fontName="Times-Roman", fontSize=11, leading=14.5, spaceAfter=7, allowWidows=0)
BODY = ParagraphStyle("body", BASE, alignment=TA_JUSTIFY)
HEADING = ParagraphStyle("heading", BASE, fontName="Times-Bold", fontSize=12.5, spaceBefore=14, keepWithNext=True)
AUTHORS = ParagraphStyle("authors", BASE, fontSize=12, alignment=TA_CENTER, spaceAfter=3)
TITLE = ParagraphStyle("title", AUTHORS, fontName="Times-Bold", fontSize=18, leading=22, spaceAfter=14)
SMALL = ParagraphStyle("small", AUTHORS, fontSize=9.5, leading=12)
CAPTION = ParagraphStyle("caption", SMALL, spaceBefore=6, spaceAfter=12)
SECTION_STYLES = {
    "Abstract": ParagraphStyle("abstract", BODY, fontSize=10, leading=13, leftIndent=24, rightIndent=24),
    "References": ParagraphStyle("reference", BASE, fontSize=9.5, leading=12, leftIndent=14, firstLineIndent=-14),
}


def paragraph(node: SyntaxTreeNode, style: ParagraphStyle) -> Paragraph:
    return Paragraph(MARKDOWN.renderInline(text(node)), style)


def text(node: SyntaxTreeNode) -> str:
    return node.children[0].content


def table(node: SyntaxTreeNode) -> Table:
    rows = [[text(cell) for cell in row.children] for row in node.walk() if row.type == "tr"]
    return Table(
        rows,
        spaceBefore=6,
        style=[
            ("FONT", (0, 0), (-1, -1), "Times-Roman", 10),
            ("FONT", (0, 0), (-1, 0), "Times-Bold", 10),
            ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
            ("LINEABOVE", (0, 0), (-1, 0), 0.9, "black"),
            ("LINEBELOW", (0, 0), (-1, 0), 0.4, "black"),
            ("LINEBELOW", (0, -1), (-1, -1), 0.9, "black"),
        ],
    )


def sections(markdown: str) -> Iterator[Flowable]:
    """The paragraph after a table is its caption."""
    style = BODY
    nodes = iter(SyntaxTreeNode(MARKDOWN.parse(markdown)).children)
    for node in nodes:
        if node.type == "heading":
            style = SECTION_STYLES.get(text(node), BODY)
            yield paragraph(node, HEADING)
        elif node.type == "table":
            yield KeepTogether([table(node), paragraph(next(nodes), CAPTION)])
        else:
            yield paragraph(node, style)


def draw_footer(canvas: Canvas, _document: BaseDocTemplate) -> None:
    canvas.setFont("Times-Italic", 8.5)
    canvas.drawString(MARGIN, 46, NOTICE)
    canvas.drawRightString(A4[0] - MARGIN, 46, str(canvas.getPageNumber()))


def typeset(source: Path, target: Path) -> None:
    paper = frontmatter.loads(source.read_text(encoding="utf-8"))
    title, authors, affiliation = (str(paper[key]) for key in ("title", "authors", "affiliation"))
    story = [
        Paragraph(title, TITLE),
        Paragraph(authors, AUTHORS),
        Paragraph(affiliation, SMALL),
        Paragraph(f"<i>{NOTICE}</i>", SMALL),
        *sections(paper.content),
    ]
    frame = Frame(MARGIN, MARGIN, A4[0] - 2 * MARGIN, A4[1] - 2 * MARGIN, leftPadding=0, rightPadding=0)
    # Drawn at the page's end, the footer also comes last in extracted text.
    page = PageTemplate(frames=[frame], onPageEnd=draw_footer)
    # `invariant` fixes the dates and the file id, so that the same source gives the same bytes.
    document = BaseDocTemplate(
        str(target), pagesize=A4, pageTemplates=[page], title=title, author=authors, invariant=True
    )
    document.build(story)


if __name__ == "__main__":
    rl_config.useA85 = 0  # Git takes an ASCII-encoded PDF for text, and may change its line endings.
    for source in sorted(SOURCES.glob("*.md")):
        typeset(source, PAPERS / f"{source.stem}.pdf")
