import json

import pytest
from rapidfuzz import fuzz

from support.pdfs import make_pdf
from viva.library.pdf.first_page import read_first_page

TITLE = "Lantern-Carrying Snails: A Fictional Study of Slow Transport along Garden Walls"
ABSTRACT = "We follow fictional snails along a wall, and count the lanterns that arrive before the morning comes. " * 3
PAGE = f"# Abstract\n{ABSTRACT}\n# 1 Introduction\nSnails are slow."


def first_page(tmp_path, page=PAGE, authors=("Ada Example",), **margins):
    return read_first_page(make_pdf(tmp_path / "a.pdf", TITLE, authors, [page], **margins))


def test_title_authors_and_abstract_are_read(tmp_path):
    authors = ["Ada B. Example", "Noé van der Sample", "Kim Made-Up"]
    page = first_page(tmp_path, authors=authors)
    assert (page.title, page.authors, page.abstract) == (TITLE, authors, ABSTRACT.strip())


@pytest.mark.parametrize("byline", ["Anonymous Authors", "Example University"])
def test_a_byline_without_people_gives_no_authors(tmp_path, byline):
    assert first_page(tmp_path, authors=[byline]).authors == []


@pytest.mark.parametrize(
    ("stamp", "expected"),
    [
        ("arXiv:2412.00001v3 [cs.CL] 30 Sep 2025", ("2412.00001", 3, "cs.CL", "2025-09-30", 2024)),
        ("arXiv:hep-th/9901001v1  4 Jan 1999", ("hep-th/9901001", 1, None, "1999-01-04", 1999)),
    ],
)
def test_the_margin_stamp_identifies_the_paper(tmp_path, stamp, expected):
    page = first_page(tmp_path, stamp=stamp)
    assert (page.arxiv_id, page.arxiv_version, page.category, page.stamp_date, page.year) == expected
    assert page.title == TITLE


def test_only_the_papers_own_identifiers_count(tmp_path):
    citing = f"{PAGE}\narXiv:2412.00001v3 [cs.CL] 30 Sep 2025\nWe build on a fable (doi:10.5555/other)."
    page = first_page(tmp_path, citing)
    assert (page.arxiv_id, page.doi, page.year) == (None, None, None)
    assert first_page(tmp_path, citing, doi="10.5555/snails.1").doi == "10.5555/snails.1"


def test_real_first_pages_agree_with_their_records(shared_data):
    for row in (shared_data / "pdfs" / "index.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(row)
        page = read_first_page(shared_data / "pdfs" / record["file"])
        # Publishers' records differ a little from what is printed, and one paper is anonymous.
        assert fuzz.ratio(page.title, record["title"]) > 90
        assert not page.authors or fuzz.ratio(str(page.authors), str(record["authors"])) > 93
        assert page.year == record["year"]
        assert page.doi in (None, record["doi"])
