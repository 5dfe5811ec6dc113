from concurrent.futures import ThreadPoolExecutor

import pytest
from pypdf import PdfWriter

from support.pdfs import make_encrypted, make_pdf, make_scan, new_canvas
from viva.library.pdf.first_page import read_first_page
from viva.library.pdf.lines import Line
from viva.library.pdf.opening import MAX_MEGABYTES, MAX_PAGES
from viva.library.pdf.reader import read_pdf
from viva.library.pdf.words import name_glyphs
from viva.workspace.errors import BadInput

STAMP = "arXiv:2501.00001v2 [cs.RO] 3 Jan 2025"
PROSE = "Fictional snails carry lanterns along the garden wall, and we count how many of them arrive. " * 5


def drawn(tmp_path, *pages):
    """Each page is a list of (x, y, text) or (x, y, text, size)."""
    canvas = new_canvas(tmp_path / "drawn.pdf")
    for page in pages:
        for x, y, text, *size in page:
            canvas.setFont("Courier", *(size or [10]))
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return read_pdf(tmp_path / "drawn.pdf")


def column(*lines, x=72, y=680):
    return [(x, y - 12 * row, line) for row, line in enumerate(lines)]


def test_wrapped_lines_become_paragraphs_and_the_stamp_goes(tmp_path):
    path = make_pdf(tmp_path / "a.pdf", "Snails", ["Ada Example"], [f"# Method\n{PROSE}\n{PROSE}"], stamp=STAMP)
    assert read_pdf(path).text.splitlines() == ["Snails", "Ada Example", "Method", PROSE.strip(), PROSE.strip()]


def test_sections_tile_the_text_and_tell_references_from_appendices(tmp_path):
    pages = [f"# 1 Introduction\n{PROSE}", f"# 2 Lanterns\n{PROSE}\n# References\n[1] A fable.", f"# A Proofs\n{PROSE}"]
    document = read_pdf(make_pdf(tmp_path / "a.pdf", "Snails", ["Ada Example"], pages))
    assert [(part.title, part.kind, document.page_at(part.start)) for part in document.sections] == [
        ("Front matter", "body", 1),
        ("1 Introduction", "body", 1),
        ("2 Lanterns", "body", 2),
        ("References", "references", 2),
        ("A Proofs", "appendix", 3),
    ]
    assert "".join(document.text[part.start : part.end] for part in document.sections) == document.text


def test_a_blank_page_still_counts(tmp_path):
    document = drawn(tmp_path, column("Snails set out."), [], column("Snails arrive."))
    assert document.page_at(document.text.index("Snails arrive")) == 3


def test_a_hyphen_stays_only_where_the_word_has_one(tmp_path):
    lines = column(
        "The moon-lit snails all carry small lan-", "terns down the long path that is moon-", "lit at night."
    )
    assert "small lanterns down the long path that is moon-lit at night." in drawn(tmp_path, lines).text


def test_scripts_do_not_fuse_with_numbers(tmp_path):
    line = [(72, 680, "We saw 10"), (126, 684, "5", 7), (136, 680, "snails in 2020"), (220, 684, "3", 7)]
    assert drawn(tmp_path, line).text == "We saw 10^5 snails in 2020^3"


def test_a_detached_accent_joins_its_letter(tmp_path):
    assert drawn(tmp_path, [(72, 680, "The cafe is shut"), (114, 680, "´")]).text == "The café is shut"


def test_heads_and_page_and_line_numbers_go_and_a_break_marks_the_page(tmp_path):
    def page(number, *lines):
        margin = [(40, 680 - 12 * row, str(3 * number + row), 6) for row in range(3)]
        return [(72, 760, "Annals of Snails"), *margin, *column(*lines), (300, 40, str(number))]

    first = [
        "the snails set out along the garden wall",
        "and they carry their lanterns with them",
        "until they come to the gate, where they",
    ]
    second = [
        "rest for a while under the rhubarb leaf",
        "and then they turn round and go back to",
        "the place where they started the night.",
    ]
    document = drawn(tmp_path, page(1, *first), page(2, *second))
    assert document.text == " ".join(first + second)
    assert document.breaks == [document.text.index("rest for")]


def test_table_rows_keep_their_lines_and_numbers(tmp_path):
    rows = [f"{row} snails of the garden wall 0.{row} 1.{row} 2.{row} 3.{row}" for row in range(1, 5)]
    assert drawn(tmp_path, column(*rows)).text.splitlines() == rows


def test_threads_read_the_same_text(tmp_path):
    path = make_pdf(tmp_path / "a.pdf", "Snails", [], [PROSE] * 3)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_pdf, [path] * 12)) == [read_pdf(path)] * 12


def truncated(path):
    path.write_bytes(make_pdf(path, "Snails", [], [PROSE]).read_bytes()[:-400])


def too_large(path):
    with path.open("wb") as file:
        file.truncate(MAX_MEGABYTES * 1_000_000 + 1)


def too_long(path):
    writer = PdfWriter()
    for _ in range(MAX_PAGES + 1):
        writer.add_blank_page(10, 10)
    writer.write(path)


@pytest.mark.parametrize("read", [read_pdf, read_first_page])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("<!DOCTYPE html><p>Sign in"), "HTML"),
        (lambda path: path.write_text("%PDF-1.4 nothing %%EOF"), "broken"),
        (truncated, "truncated"),
        (make_encrypted, "encrypted"),
        (make_scan, "looks scanned"),
        (lambda path: make_scan(path, stamp=STAMP), "looks scanned"),
        (lambda path: make_scan(path, cover=[PROSE[:80]] * 9), "looks scanned"),
        (lambda path: make_pdf(path, "!#$", [], ['!"#$ %&( )*+, ' * 90]), "garbled"),
        (too_large, "larger than"),
        (too_long, "the limit is"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_name_and_cause(tmp_path, read, make, cause):
    path = tmp_path / "paper.pdf"
    make(path)
    with pytest.raises(BadInput) as refusal:
        read(path)
    assert cause in refusal.value.message.removeprefix(str(path))
    assert str(path) in refusal.value.message
    assert refusal.value.hint


def test_real_papers_have_their_pages_and_one_reference_list(shared_data):
    for name, pages in [("acl20-s2orc", 15), ("corl25-slac", 17), ("hindawi10-heart-failure", 6)]:
        document = read_pdf(shared_data / "pdfs" / f"{name}.pdf")
        assert document.page_at(len(document.text) - 1) == pages
        assert [section.kind for section in document.sections].count("references") == 1


def test_an_unnamed_glyph_is_spelled_out_only_where_its_words_show_a_ligature():
    text = "The \ue001rst snail \ue001nds 3\ue0025 lanterns."
    line = Line(
        page=1, runs=[], size=10, baseline=0, left=0, right=0, angle=0, text=text, indices=list(range(len(text)))
    )
    name_glyphs([line])
    assert line.text == "The first snail finds 3\ufffd5 lanterns."
    assert line.indices[line.text.index("snail")] == text.index("snail")


def test_a_drop_cap_joins_its_word(tmp_path):
    lines = [(72, 668, "S", 28), *column("NAILS go along the garden wall, and they", "carry lanterns.", x=89)]
    assert drawn(tmp_path, lines).text == "SNAILS go along the garden wall, and they carry lanterns."


def test_each_entry_of_a_hanging_reference_list_has_its_own_line(tmp_path):
    first = ["Ada Example. 2031. Snails and their lamps.", "In Annals of Fictional Snails, volume 1."]
    second = ["Bo Sample. 2030. Walls, and how to go up", "them at night."]
    entries = [(72 + 12 * (row % 2), 660 - 12 * row, line) for row, line in enumerate(first + second)]
    document = drawn(tmp_path, [(72, 700, "Snails set out."), (72, 680, "References"), *entries])
    assert document.text.splitlines()[-2:] == [" ".join(first), " ".join(second)]


def test_a_list_of_contents_opens_no_section(tmp_path):
    contents = [(72, 680, "Appendix A Proofs", 12), (500, 680, "3", 12)]
    pages = column(PROSE[:70], PROSE[:70]), contents, [(72, 680, "Appendix A Proofs", 12), *column(PROSE[:70], y=660)]
    assert [section.title for section in drawn(tmp_path, *pages).sections] == ["Front matter", "Appendix A Proofs"]
