import pytest

from support.arxiv_server import error_feed, feed
from viva.sources import crossref
from viva.sources.arxiv import look_up, newest_first, read_feed, search
from viva.sources.http import Transient, Unavailable
from viva.workspace.ids import ArxivId


def test_records_are_matched_by_id_and_text_stays_text(workspace, arxiv):
    arxiv.add("2501.00002", "Tea <b> & $x<y$", abstract="For  a<b\nand c>d &amp; more.")
    found = look_up(workspace, [ArxivId("2501.00001"), ArxivId("2501.00002")])
    assert list(found) == ["2501.00002"]
    assert found["2501.00002"].title == "Tea <b> & $x<y$"
    assert found["2501.00002"].summary == "For a<b and c>d &amp; more."


@pytest.mark.parametrize(
    "body", ["Rate exceeded.", "", "<html>Hi</html>", feed([], 0)[:-4], error_feed("x"), feed([], 5)]
)
def test_a_faulty_reply_is_never_an_empty_result(workspace, arxiv, body):
    arxiv.fail(200, body, times=9)
    with pytest.raises(Unavailable):
        search(workspace, "tea", 5)


def test_a_search_needs_every_content_word_and_takes_no_syntax(workspace, arxiv):
    arxiv.add("2501.00001", "Juggling teapots")
    arxiv.add("2501.00002", "Juggling clouds")
    assert [paper.id for paper in search(workspace, 'the "teapot) OR juggling\\', 5)] == ["2501.00001"]
    assert search(workspace, "of the", 5) == []


def test_paging_outlasts_an_empty_page_and_a_minute_that_fills_a_page(workspace, arxiv):
    for number in range(560):
        arxiv.add(f"2501.{number:05}", "Tea", published="2025-01-15" if number > 30 else f"2025-01-{number % 9 + 1:02}")
    arxiv.fail(200, feed([], 0), after=1)
    assert len({paper.id for page in newest_first(workspace, "ti:tea", "2025-01-01") for paper in page.papers}) == 560
    assert {request.params["start"] for request in arxiv.requests} == {"0"}


def test_recorded_arxiv_replies_are_read_whole(shared_data):
    for path in (shared_data / "recordings" / "arxiv_query").glob("*.xml"):
        body = path.read_bytes()
        if path.name.startswith("error"):
            with pytest.raises(Transient):
                read_feed(body)
            continue
        papers = read_feed(body).papers
        assert len(papers) == body.count(b"<entry>"), path.name
        assert all(paper.authors and paper.year and paper.primary_category and paper.summary for paper in papers)


def test_recorded_crossref_works_are_read(shared_data):
    works = [crossref.read_work(path.read_bytes()) for path in shared_data.glob("recordings/crossref/work_*.json")]
    assert works and all(work.title and work.year and work.authors and "<" not in work.title for work in works)
