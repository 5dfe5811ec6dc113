"""References read from running text. All the works here are fictional."""

import textwrap

import pytest

from support.pdfs import make_pdf, new_canvas
from viva.evidence.references.written import parse_citation, read_references
from viva.workspace.errors import BadInput

TITLE = "Counting moths by lamplight"
VENUE = "Journal of Imaginary Insects"
STYLES = {
    "ieee": f"A. B. Lorem, C. van Ipsum, and D. Dolor, “{TITLE},” {VENUE}, vol. 3, no. 2, pp. 1999–2011, 2020.",
    "plain": f"Ann B. Lorem, Cy van Ipsum, and Di Dolor. {TITLE}. {VENUE}, 3(2):1999–2011, 2020.",
    "acl": f"Ann B. Lorem, Cy van Ipsum, and Di Dolor. 2020a. {TITLE}. In {VENUE}, pages 1–9, Atlantis. Mock Press.",
    "acm": f"Ann B. Lorem, Cy van Ipsum, and Di Dolor. 2020. {TITLE}. {VENUE} 3, 2 (May 2020), 1–9.",
    "apa": f"Lorem, A. B., van Ipsum, C., & Dolor, D. (2020). {TITLE}. {VENUE}, 3(2), 1–9.",
    "chicago": f"Lorem, Ann B., Cy van Ipsum, and Di Dolor. 2020. “{TITLE}.” {VENUE} 3 (2): 1–9.",
    "vancouver": f"Lorem AB, van Ipsum C, Dolor D. {TITLE}. {VENUE}. 2020 May;3(2):1999-2011.",
    "nature": f"Lorem, A. B., van Ipsum, C. & Dolor, D. {TITLE}. {VENUE} 3, 1999–2011 (2020).",
    "lncs": f"Lorem, A.B., van Ipsum, C., Dolor, D.: {TITLE}. In: Amet, E. (ed.) {VENUE}. pp. 1–9. Mock (2020)",
    "icml": f"Lorem, A. B., van Ipsum, C., and Dolor, D. {TITLE}. In {VENUE}, pp. 1–9. Mock, 2020.",
}


def fields(reference):
    return [one.family for one in reference.authors], reference.title, reference.year, reference.venue


def read(tmp_path, text, name="notes.md"):
    (tmp_path / name).write_text(text)
    return read_references(tmp_path / name)[0]


EXPECTED = (["Lorem", "van Ipsum", "Dolor"], TITLE, 2020, VENUE)


@pytest.mark.parametrize("style", STYLES)
def test_a_citation_is_read_in_each_style(style):
    assert fields(parse_citation(STYLES[style])) == EXPECTED


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("label", ["[{}] ", "{}. ", "[LID{:02}] ", ""])
def test_a_pdfs_list_is_cut_into_its_entries_across_pages(tmp_path, style, label):
    entries = [label.format(number) + STYLES[style] for number in range(1, 31)]
    body = "# Introduction\n" + "Moths come to a lamp at night, and we count them there. " * 20
    path = make_pdf(tmp_path / "a.pdf", "Moths", ["Ann Lorem"], ["\n".join([body, "# References", *entries])])
    references, _ = read_references(path)
    assert [fields(one) for one in references] == [EXPECTED] * 30
    assert references[-1].key.endswith("30") if label else references[-1].key.startswith("Lorem 2020")


@pytest.mark.parametrize(
    ("text", "title", "venue"),
    [
        ("A. Lorem et al. Do moths count? A field study. In MOTH, 2020.", "Do moths count? A field study", "MOTH"),
        ("A. Lorem et al. Do moths count? Insects, 3(2):1–9, 2020.", "Do moths count?", "Insects"),
        ("Lorem, A. Moths and Their Lamps. Mock Press, 2020.", "Moths and Their Lamps", ""),
        ("A. Lorem. Moths vs. lamps, Apr. 2020.", "Moths vs. lamps", ""),
        ("A. Lorem. The Moth Book. Atlantis University Press, 2020.", "The Moth Book", ""),
        ("A. Lorem and B. Ipsum, Imag. Rev. Lett. 12, 345 (2020).", "", ""),
    ],
)
def test_a_title_ends_where_it_should_and_doubtful_fields_stay_empty(text, title, venue):
    assert fields(parse_citation(text))[1:] == (title, 2020, venue)


@pytest.mark.parametrize(
    ("link", "suffix"),
    [
        ("doi: 10.5555/ moth.2020.17.", "moth.2020.17"),
        ("https: //doi.org/10.5555/moth. 2020.17. 3, 5", "moth.2020.17"),
        ("doi: 10.5555/978-0-000-00000-0 17.", "978-0-000-00000-0_17"),
    ],
)
def test_a_broken_doi_is_joined(tmp_path, link, suffix):
    pages = ["# Introduction\n" + "We count moths. " * 60 + f"\n# References\n[1] {STYLES['plain']} {link}"]
    references, _ = read_references(make_pdf(tmp_path / "a.pdf", "Moths", ["Ann Lorem"], pages))
    assert references[0].doi == f"10.5555/{suffix}"


def test_line_numbers_and_citing_pages_are_left_out(tmp_path):
    entry = textwrap.wrap(f"{STYLES['plain']} 2, 7", 70)
    lines = ["Introduction", *["We count the moths that come to a lamp at night."] * 10, "References", *entry * 9]
    canvas = new_canvas(tmp_path / "a.pdf")
    for row, line in enumerate(lines):
        canvas.setFont("Helvetica", 6)
        canvas.drawString(50, 720 - 12 * row, str(row + 1))
        canvas.setFont(*(("Times-Bold", 12) if line in ("Introduction", "References") else ("Times-Roman", 10)))
        canvas.drawString(72, 720 - 12 * row, line)
    canvas.save()
    assert [one.text for one in read_references(tmp_path / "a.pdf")[0]] == [STYLES["plain"]] * 9


@pytest.mark.parametrize("label", ["- ", "1. ", "[1] ", "[^moth]: ", "", "\n"])
def test_markdown_lists_are_read_with_their_places(tmp_path, label):
    entry = STYLES["apa"].replace(VENUE, f"*{VENUE}*").replace(TITLE, f"[{TITLE}](https://doi.org/10.5555/moth)")
    text = f"# Notes\n\nSee 10.5555/moth.\n\n## References\n\n{label}{entry}\n{label}{STYLES['acl']}\n\n## Next\n\nNo."
    references = read(tmp_path, text)
    assert [fields(one) for one in references] == [EXPECTED] * 2
    assert references[0].doi == "10.5555/moth"
    assert text[references[0].place.start : references[0].place.end].endswith(entry)


def test_tables_and_fenced_bibtex_are_read(tmp_path):
    table = "| Title | Authors | Year | Venue |\n|-|-|-|-|\n"
    table += f"| {TITLE} | A. Lorem, C. van Ipsum, D. Dolor | 2020 | {VENUE} |"
    row, entry = read(tmp_path, f"{table}\n\n```bibtex\n@misc{{lamp, title = {{Lamps}}}}\n```\n")
    assert fields(row) == EXPECTED
    assert (entry.key, entry.title, entry.place.line) == ("lamp", "Lamps", 6)


def test_works_named_in_prose_are_read_once_each(tmp_path):
    text = (
        "As [this paper](https://arxiv.org/abs/2501.00001) and [2501.00002] show, 1203.4567 moths came.\n\n"
        f"- **{TITLE}** (Ann Lorem et al., 2025, preprint; 2501.00002): overlaps.\n\n"
        "See [Lamps Are All That Moths Need](https://arxiv.org/pdf/2501.00003v2.pdf) and arXiv:2501.00001."
    )
    references = read(tmp_path, text)
    assert [(one.arxiv.id, one.title) for one in references] == [
        ("2501.00001", ""),
        ("2501.00002", TITLE),
        ("2501.00003", "Lamps Are All That Moths Need"),
    ]
    assert (fields(references[1]), references[1].more_authors) == ((["Lorem"], TITLE, 2025, ""), True)


def test_plain_text_needs_no_heading(tmp_path):
    references = read(tmp_path, f"[1] {STYLES['ieee']}\n[2] {STYLES['nature']}\n", "list.txt")
    assert [(one.key, fields(one)) for one in references] == [("1", EXPECTED), ("2", EXPECTED)]


def test_a_file_without_references_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"notes\.md holds no reference"):
        read(tmp_path, "# Notes\n\nLorem et al. (2020) counted moths. It was published in a journal.\n")
