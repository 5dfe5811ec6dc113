import pypdfium2
import pytest
from pypdf import PdfWriter
from pypdf.generic import RectangleObject

from support.pdfs import new_canvas
from viva.evidence.quote_report import quote_boxes

QUOTE = "carry lanterns along the garden wall until they reach the gate"


def draw(path, turn):
    """Only the quote is red. A footnote and a page's end interrupt it."""
    canvas = new_canvas(path)

    def line(y, before, quoted, after="", size=10):
        canvas.saveState()
        canvas.translate(306, 396)
        canvas.rotate(turn)
        text = canvas.beginText(-200, y)
        text.setFont("Times-Roman", size)
        for words, ink in [(before, "black"), (quoted, "red"), (after, "black")]:
            text.setFillColor(ink)
            text.textOut(words)
        canvas.drawText(text)
        canvas.restoreState()

    line(200, "We find that all of the snails in the beds ", "carry lan-")
    line(188, "", "terns along the garden wall until they")
    line(-150, "* Each of the beds was dug by hand.", "", size=8)
    canvas.showPage()
    line(200, "", "reach the gate", ", and then they all go home to rest.")
    canvas.save()
    return path


def inks_in_and_outside(path, boxes, number):
    page = pypdfium2.PdfDocument(path)[number - 1]
    bitmap = page.render(scale=2)
    image, place = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page)
    inside = set()
    for box in (box for box in boxes if box.page == number):
        xs, ys = zip(place.to_bitmap(box.left, box.top), place.to_bitmap(box.right, box.bottom), strict=True)
        inside |= inks(image.crop((min(xs), min(ys), max(xs), max(ys))))
        image.paste("white", (min(xs) - 1, min(ys) - 1, max(xs) + 1, max(ys) + 1))
    return inside, inks(image)


def inks(image):
    return {"red" if red > 200 else "black" for _, (red, green, _) in image.getcolors(1 << 20) if green < 100}


@pytest.mark.parametrize(("turn", "rotation"), [(0, 0), (90, 90), (0, 90), (0, 180), (270, 270)])
def test_boxes_cover_the_quote_and_nothing_else_on_turned_and_cropped_pages(tmp_path, turn, rotation):
    writer = PdfWriter(clone_from=draw(tmp_path / "drawn.pdf", turn))
    for page in writer.pages:
        page.rotate(rotation).cropbox = RectangleObject([30, 70, 590, 750])
    writer.write(path := tmp_path / "paper.pdf")
    boxes = quote_boxes(path, QUOTE)
    assert [box.page for box in boxes] == [1, 1, 2]
    for number in (1, 2):
        assert inks_in_and_outside(path, boxes, number) == ({"red"}, {"black"})


def test_a_false_quote_has_no_boxes(tmp_path):
    assert quote_boxes(draw(tmp_path / "paper.pdf", 0), QUOTE.replace("gate", "shed")) == []
