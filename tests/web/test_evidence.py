"""A quote on its printed page: the routes, the dialog, and the highlighted copy."""

import io
import shutil
import subprocess
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect
from pypdf import PdfReader, PdfWriter
from pypdf.generic import RectangleObject

from support.browser import watched_page
from support.pdfs import new_canvas
from viva.workspace.claims import CLAIMS, Claim, Digest
from viva.workspace.files import write_json
from viva.workspace.papers import Paper, StoredPaper, folder_name

PAPER = "hep-th/9901001"
QUOTE = "Grooved spouts dripped less than plain ones in every kitchen that we tried."
CROSSING = "The lids whistled whenever the water boiled and the cook had left the room."
FILLER = "This fictional line about teapots fills the page, and it says nothing that matters, number {}."
CLAIM = {"kind": "stated", "text": "Grooves <b>help</b> – a lot.", "quote": QUOTE, "page": 1}


def print_paper(path, turn=0):
    """The quote is the only red ink, so pixels tell where it is without Viva's help."""
    canvas = new_canvas(path)
    filler = [FILLER.format(word) for word in ("one", "two", "three", "four", "five", "six")]
    for lines in ([*filler * 6, QUOTE, *filler, CROSSING[:43]], [CROSSING[44:], *filler * 6]):
        for row, line in enumerate(lines):
            canvas.setFont("Times-Roman", 11)
            canvas.setFillColor("red" if line == QUOTE else "black")
            canvas.drawString(90, 700 - 14 * row, line)
        canvas.showPage()
    canvas.save()
    writer = PdfWriter(clone_from=path)
    for page in writer.pages:
        page.rotate(turn).cropbox = RectangleObject((50, 30, 580, 760))
    writer.write(path)


def red_ink(picture):
    red, green, _ = picture.convert("RGB").split()
    return ImageChops.subtract(red, green).point(lambda value: value > 100).getbbox()


def yellow_ink(picture):
    _, green, blue = picture.convert("RGB").split()
    return ImageChops.subtract(green, blue).point(lambda value: value > 60).getbbox()


def assert_marked(picture):
    assert red_ink(picture)
    assert yellow_ink(picture) == pytest.approx(red_ink(picture), abs=7)


def fetch(url, route, **query):
    return urlopen(f"{url}api/{route}?{urlencode(query)}")


@pytest.fixture
def pdf(served_root):
    folder = served_root / "papers" / "1999-01" / folder_name(PAPER)
    StoredPaper(Paper(id=PAPER, title="Teapots, a fiction"), folder).save()
    claims = [
        Claim(id="c1", topic="result", **CLAIM),
        Claim(id="c2", topic="question", kind="inferred", text="Lids may matter.", quote=CROSSING),
        Claim(id="c3", topic="result", kind="stated", text="Gone.", quote="Only an older version had these words."),
    ]
    write_json(folder / CLAIMS, Digest(paper=PAPER, claims=claims))
    print_paper(folder / "pdf" / "paper.pdf")
    yield folder / "pdf" / "paper.pdf"
    shutil.rmtree(served_root / "papers")


@pytest.fixture
def show(browser, url, pdf):
    """Puts a claim on the viewer's page, and returns the page."""
    with watched_page(browser) as (page, errors):

        def put(**fields):
            page.goto(url + "?page=runs")
            script = "async claim => document.body.prepend((await import('./evidence.js')).claimView(claim))"
            page.evaluate(script, {"ref": f"{PAPER}#c1"} | CLAIM | fields)
            return page

        yield put
    assert errors == []


@pytest.mark.parametrize("turn", [0, 90])
def test_a_stated_claim_opens_its_page_with_the_mark_on_the_sentence(show, pdf, turn):
    print_paper(pdf, turn)
    page = show()
    page.get_by_role("button", name="Grooves <b>help</b>").press("Enter")
    expect(page.locator(".evidence-mark")).to_be_in_viewport(ratio=0.3 if turn else 0.99)
    page.get_by_role("img", name="Page 1").evaluate("picture => picture.decode()")
    assert_marked(Image.open(io.BytesIO(page.get_by_role("group", name="The paper").screenshot())))
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Grooves")).to_be_focused()


def test_a_quote_that_crosses_a_page_shows_both(show):
    page = show(quote=CROSSING)
    page.locator(".claim").click()
    expect(page.get_by_role("dialog")).to_contain_text("Pages 1 and 2")
    expect(page.locator(".evidence-sheet:has(.evidence-mark)")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "hep-th-9901001-highlighted.pdf"


def test_an_inferred_claim_says_so_and_shows_no_quote(show):
    claim = show(kind="inferred").locator("div.claim")
    expect(claim).to_contain_text("Inferred by a model")
    expect(claim).not_to_contain_text(QUOTE)


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"quote": "Words that no version of the paper ever had."}, "not found in the paper's PDF"),
        ({"ref": "nobody2020#c1"}, "has no paper"),
        ({}, "has no PDF"),
    ],
)
def test_with_no_picture_the_dialog_keeps_the_quote_and_says_why(show, pdf, fields, why):
    if not fields:
        pdf.unlink()
    page = show(**fields)
    page.locator(".claim").click()
    for text in (why, "Page 1", fields.get("quote", QUOTE)):
        expect(page.get_by_role("dialog")).to_contain_text(text)


def test_the_copy_has_an_annotation_for_each_stated_claim_that_is_found(url, pdf):
    pages = PdfReader(io.BytesIO(fetch(url, "highlighted", paper=PAPER).read())).pages
    (annotation,) = [annotation.get_object() for page in pages for annotation in page.annotations or []]
    assert annotation["/Subtype"] == "/Highlight"
    assert annotation["/Contents"].startswith(CLAIM["text"])


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="there is no `pdftoppm` on PATH")
def test_another_reader_draws_the_highlight_on_the_sentence(url, pdf):
    copy = fetch(url, "highlighted", paper=PAPER).read()
    drawn = subprocess.run(["pdftoppm", "-r", "100", "-singlefile", "-"], input=copy, capture_output=True, check=True)
    assert_marked(Image.open(io.BytesIO(drawn.stdout)))


def test_a_huge_page_is_drawn_at_a_bounded_size(url, pdf):
    writer = PdfWriter()
    writer.add_blank_page(14400, 7200)
    writer.write(pdf)
    assert Image.open(fetch(url, "page-picture", paper=PAPER, page=1)).size == (2000, 1000)


@pytest.mark.parametrize("number", ["0", "3", "-1", "one", ""])
def test_a_page_that_the_paper_lacks_is_not_found(url, pdf, number):
    with pytest.raises(HTTPError, match="404"):
        fetch(url, "page-picture", paper=PAPER, page=number)


@pytest.mark.parametrize("route", ["page-picture", "highlighted"])
def test_neither_a_path_nor_a_link_out_of_the_workspace_is_served(url, pdf, tmp_path, route):
    outside = shutil.move(pdf, tmp_path / "outside.pdf")
    pdf.symlink_to(outside)
    for name in (PAPER, str(outside), "../..", ""):
        with pytest.raises(HTTPError, match="404"):
            fetch(url, route, paper=name, page=1)
    assert b"link out of the workspace" in fetch(url, "evidence", paper=PAPER, quote=QUOTE).read()
