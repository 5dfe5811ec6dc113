"""Real PDFs for tests. The same arguments give the same bytes."""

from pathlib import Path
from xml.sax.saxutils import escape

from PIL import Image
from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

TITLE = ParagraphStyle("title", fontName="Times-Bold", fontSize=18, leading=22, alignment=1, spaceAfter=12)
AUTHORS = ParagraphStyle("authors", fontName="Times-Roman", fontSize=11, leading=14, alignment=1, spaceAfter=18)
HEADING = ParagraphStyle("heading", fontName="Times-Bold", fontSize=12, leading=15, spaceBefore=10, spaceAfter=6)
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, spaceAfter=7)


def make_pdf(path, title, authors, pages, *, stamp=None, doi=None) -> Path:
    """Each line of a page is a paragraph, or a heading if it starts with `# `. An overfull page runs on.

    `stamp` is the whole margin stamp, such as `arXiv:2501.00001v2 [cs.RO] 3 Jan 2025`.
    """
    story = [Paragraph(escape(title), TITLE), Paragraph(escape(", ".join(authors)), AUTHORS)]
    for number, page in enumerate(pages):
        story += [PageBreak()] if number else []
        for line in filter(str.strip, page.splitlines()):
            story.append(Paragraph(escape(line.removeprefix("# ")), HEADING if line.startswith("# ") else BODY))

    def margins(canvas, _):
        if doi:
            canvas.setFont("Times-Roman", 8)
            canvas.drawString(78, 760, f"DOI: {doi}")
        draw_stamp(canvas, stamp)

    SimpleDocTemplate(_prepared(path), pagesize=letter, invariant=True).build(story, onFirstPage=margins)
    return Path(path)


def make_scan(path, *, stamp=None, cover=None) -> Path:
    """Three pages of pictures, after a page of text if `cover` gives its lines."""
    canvas = new_canvas(path)
    if cover:
        for row, line in enumerate(cover):
            canvas.drawString(72, 700 - 14 * row, line)
        canvas.showPage()
    for _ in range(3):
        canvas.drawImage(ImageReader(Image.linear_gradient("L")), 0, 0, *letter)
        draw_stamp(canvas, stamp)
        canvas.showPage()
    canvas.save()
    return Path(path)


def make_encrypted(path) -> Path:
    canvas = new_canvas(path, encrypt="a password")
    canvas.drawString(72, 700, "Nobody reads this without the password.")
    canvas.save()
    return Path(path)


def new_canvas(path, **options) -> Canvas:
    return Canvas(_prepared(path), pagesize=letter, invariant=True, **options)


def draw_stamp(canvas, stamp):
    if stamp:
        canvas.saveState()
        canvas.setFont("Times-Roman", 20)
        canvas.rotate(90)
        canvas.drawString(230, -32, stamp)
        canvas.restoreState()


def _prepared(path) -> str:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return str(path)
