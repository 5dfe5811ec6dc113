import pytest

from viva.sources import daily, oai
from viva.sources.arxiv_records import author_names
from viva.workspace.errors import BadInput


def test_a_harvest_pages_resumes_and_dates_a_paper_by_its_first_version(workspace, arxiv):
    for number in range(3):
        arxiv.add(f"2501.0000{number}", "Tea", categories=["cs.RO"])
    arxiv.add("2501.00009", "Beads", categories=["hep-th"])
    arxiv.revise("2501.00002", "2025-06-01")
    arxiv.oai_page_size = 2
    first = next(oai.harvest(workspace, "cs.ro", "1999-01-01", None))
    (last,) = oai.harvest(workspace, "cs.ro", None, first.token)
    assert (len(first.papers), last.token, last.latest) == (2, None, "2025-06-01")
    assert [(paper.version, paper.published[:10]) for paper in last.papers] == [("2501.00002v2", "2025-01-15")]
    assert [len(page.papers) for page in oai.harvest(workspace, "hep-th", None, None)] == [1]
    assert [page.papers for page in oai.harvest(workspace, "stat.ML", None, None)] == [[]]


@pytest.mark.parametrize(
    ("category", "token", "error"), [("tea", None, BadInput), ("cs.TEA", None, BadInput), ("cs", "x", oai.ExpiredToken)]
)
def test_a_refusal_with_status_200_is_no_empty_result(workspace, arxiv, category, token, error):
    with pytest.raises(error):
        list(oai.harvest(workspace, category, None, token))


def test_one_string_of_authors_is_parted():
    written = r"Ren\'e Fictional (1 and 2), Bo Madeup, Jr. and Cy Unreal ((1) Tea Lab, (2) Cake Lab)"
    assert author_names(written) == ["René Fictional", "Bo Madeup Jr.", "Cy Unreal"]


def test_recorded_listings_are_read_whole(shared_data):
    records = (shared_data / "recordings/arxiv_oai/legacy_ListRecordsResponse.xml").read_bytes()
    assert len(oai.read_records(records, "cs").papers) == records.count(b"<record>")
    papers = daily.read_day((shared_data / "recordings/arxiv_rss/atom_cs.AI_excerpt.xml").read_bytes())
    assert papers and all(paper.authors and "Announce" not in paper.summary for paper in papers)


@pytest.mark.parametrize("command", [r"\href", r"\sqrt", r"\frac", r"\input", "{"])
def test_broken_tex_in_the_authors_does_not_end_a_harvest(command):
    assert author_names(f"Ada Fictional, Bo {command}")[0] == "Ada Fictional"
