import json

import pytest

from support.pdfs import make_pdf
from viva.library.add import add
from viva.library.lookup import find_paper
from viva.sources import datacite

TITLE = "Teapot Juggling with Imaginary Robots"


def test_arxiv_ids_are_looked_up_in_one_request(workspace, arxiv):
    arxiv.add("2501.00001", TITLE)
    arxiv.add("hep-th/9901001", "Counting Clouds")
    report = add(workspace, ["2501.00001", "2501.00002", "hep-th/9901001"])
    assert (len(report.added), len(report.failed), len(arxiv.requests)) == (2, 1, 1)


def test_a_doi_that_crossref_lacks_comes_from_datacite(workspace, arxiv):
    work = {"doi": "10.5555/d", "titles": [{"title": TITLE}], "creators": [{"name": "Fictional, Ada"}]}
    arxiv.serve(
        "/api.datacite.org/dois/10.5555/d", json.dumps({"data": {"attributes": work | {"publicationYear": 2024}}})
    )
    assert add(workspace, ["10.5555/D"]).added[0].id == "fictional2024teapot"


@pytest.mark.parametrize("doi", ["10.5555/m", "10/abc12"])
def test_any_other_doi_comes_from_doi_org(workspace, arxiv, doi):
    arxiv.serve(f"/doi.org/{doi}", json.dumps({"DOI": "10.5555/m", "title": TITLE}))
    add(workspace, [doi])
    assert find_paper(workspace, doi).paper.doi == "10.5555/m"


@pytest.mark.parametrize(
    ("crossref", "answer", "said"),
    [
        (404, {"status": "DOI does not exist"}, "does not exist"),
        (404, {"RA": "mEDRA"}, "exists, but"),
        (503, {"RA": "Crossref"}, "503"),
    ],
)
def test_only_doi_org_can_say_that_a_doi_does_not_exist(workspace, arxiv, crossref, answer, said):
    arxiv.serve("/api.crossref.org/works/10.5555/x", "", crossref)
    arxiv.serve("/doi.org/10.5555/x", "<html>A publisher's page</html>")
    arxiv.serve("/doi.org/ra/10.5555/x", json.dumps([answer]))
    assert said in add(workspace, ["10.5555/x"]).failed[0].reason


def test_a_link_gives_its_pdf_and_a_page_in_its_place_is_named(workspace, arxiv, tmp_path):
    pdf = make_pdf(tmp_path / "a.pdf", TITLE, ["Ada Fictional"], ["We juggle fictional teapots all day. " * 40])
    arxiv.serve("/lab.example/tea", pdf.read_bytes())
    arxiv.serve("/lab.example/wall.pdf", "<html>Sign in</html>")
    report = add(workspace, ["https://lab.example/wall.pdf", "https://lab.example/tea"])
    assert "https://lab.example/wall.pdf is an HTML page" in report.failed[0].reason
    stored = find_paper(workspace, report.added[0].id)
    assert (stored.pdf.read_bytes(), stored.paper.pdf_url) == (pdf.read_bytes(), "https://lab.example/tea")


def test_recorded_datacite_works_are_read(shared_data):
    works = [datacite.read_work(path.read_bytes()) for path in shared_data.glob("recordings/datacite/arxiv_*.json")]
    assert works and all(work.title and work.year and work.authors and work.summary and work.arxiv_id for work in works)
