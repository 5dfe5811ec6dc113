import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.pdfs import make_encrypted, make_pdf, make_scan
from viva.library.add import add
from viva.library.fulltext import fetch_pdf
from viva.library.lookup import find_paper
from viva.sources.http import Unavailable
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.papers import Paper, StoredPaper, stored_papers

TITLE = "Teapot Juggling with Imaginary Robots"
STAMP = "arXiv:2501.00001v2 [cs.RO] 3 Jan 2025"
BODY = "# Abstract\n" + "We juggle fictional teapots in a fictional kitchen, and drop very few of them. " * 12


@pytest.fixture
def pdf(tmp_path):
    def make(name="a.pdf", title=TITLE, authors=("Ada Fictional", "Bo Invented"), more="", **margins):
        return make_pdf(tmp_path / "in" / name, title, list(authors), [BODY + more], **margins)

    return make


def ids(entries):
    return [entry.id for entry in entries]


def serve_work(arxiv, doi, title, family="Fictional"):
    work = {"DOI": doi, "title": [title], "author": [{"given": "A.", "family": family}]}
    work["issued"] = {"date-parts": [[2024, 3]]}
    arxiv.serve(f"/api.crossref.org/works/{doi}", json.dumps({"message": work}))


def test_a_stamped_pdf_takes_arxivs_record(workspace, arxiv, pdf):
    arxiv.add("2501.00001", TITLE, authors=["Ada B. Fictional"], version=3)
    path = pdf(stamp=STAMP)
    assert ids(add(workspace, [str(path)]).added) == ["2501.00001"]
    stored = find_paper(workspace, "https://arxiv.org/pdf/2501.00001v1.pdf")
    assert (stored.paper.authors, stored.paper.version) == (["Ada B. Fictional"], "2501.00001v2")
    assert stored.pdf.read_bytes() == path.read_bytes()
    assert (stored.folder / "pdf" / ".gitignore").read_text() == "*\n"


def test_offline_the_first_page_and_its_stamp_are_used(workspace, pdf):
    assert ids(add(workspace, [str(pdf(stamp=STAMP))]).added) == ["2501.00001"]
    stored = find_paper(workspace, "2501.00001")
    assert (stored.paper.title, stored.folder.parent.name) == (TITLE, "2025-01")


def test_a_doi_gives_crossrefs_record_and_a_readable_id(workspace, arxiv, pdf):
    serve_work(arxiv, "10.5555/tea.1", TITLE)
    assert ids(add(workspace, [str(pdf(doi="10.5555/tea.1"))]).added) == ["fictional2024teapot"]
    assert find_paper(workspace, "https://doi.org/10.5555/TEA.1").folder.parent.name == "2024-03"


def test_records_of_other_papers_are_not_trusted(workspace, arxiv, pdf):
    arxiv.add("2501.00001", "Counting Clouds on Made-Up Planets")
    serve_work(arxiv, "10.5555/tea.1", "A History of Invisible Bridges")
    (entry,) = add(workspace, [str(pdf(stamp=STAMP, doi="10.5555/tea.1"))]).added
    paper = find_paper(workspace, entry.id).paper
    assert (paper.title, paper.arxiv_id, paper.doi) == (TITLE, None, None)


def test_offline_a_doi_that_two_papers_print_does_not_join_them(workspace, pdf):
    paths = [pdf(doi="10.5555/book"), pdf("b.pdf", "Counting Clouds on Made-Up Planets", doi="10.5555/book")]
    assert len(add(workspace, list(map(str, paths))).added) == 2


def test_a_paper_added_again_gains_what_it_lacked_and_keeps_its_id(workspace, arxiv, pdf):
    (first,) = add(workspace, [str(pdf())]).added
    arxiv.add("2501.00001", TITLE.upper(), authors=["Fictional, A."])
    report = add(workspace, [str(pdf()), "arXiv:2501.00001", str(pdf("b.pdf", more="A later draft."))])
    assert ids(report.existing) == [first.id] * 3
    assert find_paper(workspace, "2501.00001").paper.id == first.id


def test_a_record_gains_its_pdf(workspace, arxiv, pdf):
    arxiv.add("hep-th/9901001", TITLE, published="1999-01-04")
    report = add(workspace, ["https://arxiv.org/abs/hep-th/9901001v1", str(pdf())])
    assert ids(report.added) == ids(report.existing) == ["hep-th/9901001"]
    assert find_paper(workspace, "hep-th/9901001").pdf


def test_different_papers_with_one_title_stay_apart(workspace, arxiv):
    arxiv.add("2501.00001", TITLE)
    arxiv.add("2501.00002", TITLE)
    for doi in ("10.5555/1", "10.5555/2"):
        serve_work(arxiv, doi, "Preface")
    serve_work(arxiv, "10.5555/3", TITLE, family="Nobody")
    report = add(workspace, ["2501.00001", "2501.00002", "10.5555/1", "10.5555/2", "10.5555/3"])
    assert ids(report.added)[2:] == ["fictional2024preface", "fictional2024preface-2", "nobody2024teapot"]


def test_a_title_in_another_script_gets_a_plain_id(workspace, arxiv):
    serve_work(arxiv, "10.5555/1", "虚构的茶壶", family="虚构")
    (entry,) = add(workspace, ["10.5555/1"]).added
    assert entry.id.isascii() and entry.id.isalnum()


def test_each_bad_input_is_named_and_the_rest_goes_on(workspace, arxiv, pdf, tmp_path):
    folder = pdf("deep/good.PDF").parents[1]
    make_scan(folder / "scan.pdf")
    make_encrypted(folder / "locked.pdf")
    (folder / "page.pdf").write_text("<html>Sign in</html>")
    (folder / "._good.pdf").write_text("a resource fork")
    (tmp_path / "empty").mkdir()
    report = add(workspace, ["", "x" * 5000, "2501.99999", str(tmp_path / "empty"), str(folder)])
    assert (len(report.added), len(report.failed)) == (1, 7)
    assert all(failure.input in failure.reason for failure in report.failed)


def test_a_service_that_is_down_is_not_absent_and_is_left_alone(workspace, arxiv):
    arxiv.fail(503, times=99)
    report = add(workspace, ["2501.00001", "2501.00002"])
    assert ["503" in failure.reason for failure in report.failed] == [True, True]
    assert {request.params["id_list"] for request in arxiv.requests} == {"2501.00001,2501.00002"}


def test_commands_at_once_store_one_paper(workspace, arxiv):
    serve_work(arxiv, "10.5555/1", TITLE)
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: add(workspace, ["10.5555/1"]), range(4)))
    assert sum(len(report.added) for report in reports) == len(list(stored_papers(workspace))) == 1


def test_an_add_killed_before_its_record_is_finished_by_the_next(workspace, pdf):
    (entry,) = add(workspace, [str(pdf())]).added
    (find_paper(workspace, entry.id).folder / "metadata.json").unlink()
    assert add(workspace, [str(pdf())]).added == [entry]


def test_a_damaged_record_is_not_overwritten(workspace, arxiv):
    arxiv.add("2501.00001", TITLE)
    add(workspace, ["2501.00001"])
    path = find_paper(workspace, "2501.00001").folder / "metadata.json"
    path.write_text('{"title": "my edit",')
    assert "metadata.json" in add(workspace, ["2501.00001"]).failed[0].reason
    assert "my edit" in path.read_text()


def test_an_unknown_name_comes_with_a_hint(workspace):
    with pytest.raises(BadInput, match=r"viva add 2501\.00001"):
        find_paper(workspace, "arXiv:2501.00001")


def bare(workspace, **fields):
    return StoredPaper(Paper(id="tea", title=TITLE, **fields), workspace.papers / "undated" / "tea")


def test_a_missing_pdf_is_downloaded_once(workspace, arxiv, pdf):
    arxiv.add("2501.00001", TITLE, pdf=pdf().read_bytes())
    for _ in range(2):
        assert fetch_pdf(workspace, bare(workspace, arxiv_id="2501.00001")).read_bytes() == pdf().read_bytes()
    assert [request.path for request in arxiv.requests] == ["/export.arxiv.org/pdf/2501.00001"]


def test_a_paper_that_is_not_on_arxiv_comes_from_its_pdf_url(workspace, arxiv, pdf):
    arxiv.serve("/lab.example/tea.pdf", pdf().read_bytes())
    assert fetch_pdf(workspace, bare(workspace, arxiv_id="tea", pdf_url="https://lab.example/tea.pdf")).exists()


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", b"%PDF-1.7 cut off", None])
def test_what_is_no_pdf_is_never_stored(workspace, arxiv, body):
    arxiv.add("2501.00001", TITLE, pdf=body)
    stored = bare(workspace, arxiv_id="2501.00001")
    with pytest.raises(VivaError, match=r"no full text for tea.*viva add"):
        fetch_pdf(workspace, stored)
    assert stored.pdf is None


def test_offline_a_download_is_unavailable(workspace):
    with pytest.raises(Unavailable, match="VIVA_OFFLINE"):
        fetch_pdf(workspace, bare(workspace, arxiv_id="2501.00001"))
