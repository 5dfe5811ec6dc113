import json
import logging

import pytest

from support.scholarly_server import OUTAGES, ScholarlyServer, Work, reply
from viva.sources import arxiv as arxiv_api
from viva.sources import crossref, datacite, doi_org, openalex, semantic_scholar
from viva.sources.http import Spent, Unavailable

TITLE = "Teapot Juggling with Imaginary Robots"
KEYED = [(semantic_scholar, "SEMANTIC_SCHOLAR_API_KEY"), (openalex, "OPENALEX_API_KEY")]


@pytest.fixture
def server(arxiv):
    return ScholarlyServer(arxiv)


@pytest.mark.parametrize(("index", "prefix"), [(semantic_scholar, "s2:"), (openalex, "openalex:")])
def test_a_search_gives_records_under_their_best_id_and_takes_no_syntax(workspace, server, index, prefix):
    work = server.add(TITLE, arxiv="2101.00001", venue="")
    server.add("Teapot Juggling at Sea", doi="10.5555/sea")
    server.add("Teapot Juggling on Land")
    preprint, article, other = index.search(workspace, '"teapot*, | JUGGLING?', 5)
    assert (preprint.id, preprint.venue, preprint.summary, preprint.year) == ("2101.00001", None, work.abstract, 2021)
    assert (article.id, article.venue, article.authors) == (
        "10.5555/sea",
        "Journal of Imaginary Teapots",
        [*work.authors],
    )
    assert other.id.startswith(prefix)
    assert index.search(workspace, "clouds", 5) == index.by_title(workspace, "Counting Grey Clouds") == []
    assert (index.look_up(workspace, "10.5555/sea"), index.look_up(workspace, "10.5555/no")) == (article, None)


def test_a_title_is_found_without_its_subtitle_and_with_a_word_changed(workspace, server):
    server.add(TITLE, arxiv="2101.00001")
    assert openalex.by_title(workspace, f"{TITLE}: A Longer Story")[0].title == TITLE
    assert arxiv_api.by_title(workspace, 'Teapot "Juggling) with $\\alpha$ Invented Robots')[0].title == TITLE


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_is_never_an_absence(workspace, server, outage):
    server.fail(outage)
    questions = [
        *(source.look_up for source in (crossref, datacite, openalex, semantic_scholar)),
        *(source.by_title for source in (arxiv_api, openalex, semantic_scholar)),
        doi_org.is_registered,
        lambda at, words: crossref.search(at, words, 5),
        lambda at, words: semantic_scholar.search(at, words, 5),
    ]
    for question in questions:
        with pytest.raises(Unavailable):
            question(workspace, "10.5555/tea")


def test_a_plain_404_page_does_not_say_that_a_title_or_a_doi_is_unknown(workspace, arxiv):
    for question in (semantic_scholar.by_title, openalex.by_title, doi_org.is_registered):
        with pytest.raises(Unavailable):
            question(workspace, "10.5555/tea")


@pytest.mark.parametrize("credits", [10, 0])
def test_a_spent_budget_stops_searches_for_the_day_but_not_look_ups(workspace, server, credits):
    server.add(TITLE, doi="10.5555/tea")
    server.credits = credits
    if credits:
        assert openalex.search(workspace, "teapot", 5)
    for words in ("juggling", "robots"):
        with pytest.raises(Spent):
            openalex.search(workspace, words, 5)
    assert len(server.asked("OpenAlex")) == 1
    assert openalex.look_up(workspace, "10.5555/tea")


@pytest.mark.parametrize(("index", "variable"), KEYED)
def test_a_key_goes_to_its_own_service_and_nowhere_else(workspace, server, monkeypatch, caplog, index, variable):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(variable, "fictional-key\n")
    server.arxiv.serve("/other.example/", json.dumps({"total": 0, "results": []}))
    server.arxiv.fail(302, headers={"Location": "https://other.example/"})
    for source in (index, semantic_scholar, openalex, crossref):
        source.search(workspace, "teapot", 5)
    assert [one for one in server.arxiv.requests if "fictional-key" in repr(one)] == server.asked(index.API.name)
    assert not any(b"fictional-key" in path.read_bytes() for path in workspace.root.rglob("*") if path.is_file())
    monkeypatch.setenv(variable, "fictional-key\nmore")
    with pytest.raises(Unavailable, match=variable) as caught:
        index.search(workspace, "robots", 5)
    assert "fictional-key" not in f"{caught.value} {caplog.text}"


def test_crossref_lists_a_retracted_work_under_its_own_title_and_not_its_notice(workspace, arxiv):
    work = Work(f"RETRACTED: {TITLE}", doi="10.5555/tea").csl()
    notice = Work(TITLE, doi="10.5555/notice").csl() | {"update-to": [{"DOI": "10.5555/tea", "type": "retraction"}]}
    arxiv.serve("/api.crossref.org/works", reply({"message": {"items": [notice, work]}})[1])
    assert [(one.id, one.title, one.retracted) for one in crossref.search(workspace, "tea", 5)] == [
        ("10.5555/tea", TITLE, True)
    ]


def test_a_chapters_venue_is_its_book_and_not_the_series():
    chapter = Work(TITLE, doi="10.5555/tea").csl() | {"type": "book-chapter", "container-title": ["Notes", "Tea 2021"]}
    assert crossref.read_work(json.dumps({"message": chapter}).encode()).venue == "Tea 2021"


@pytest.fixture
def recordings(shared_data):
    return shared_data / "recordings"


@pytest.mark.parametrize(
    ("read", "pattern"),
    [
        (crossref.read_list, "crossref/query_[acru]*"),
        (openalex.read_list, "openalex/*_s[ea]*_*"),
        (semantic_scholar.read_list, "semantic_scholar/match_[aclp]*"),
        (lambda body: [semantic_scholar.read_work(body)], "semantic_scholar/paper_by_*"),
        (lambda body: [openalex.read_work(body)], "openalex/work_[bdjmp]*"),
    ],
)
def test_recorded_replies_are_read(recordings, read, pattern):
    papers = [paper for path in recordings.glob(pattern) for paper in read(path.read_bytes())]
    assert papers and all(paper.id and paper.title and "arxiv" not in (paper.venue or "").lower() for paper in papers)
    assert any(paper.authors and paper.year and paper.venue for paper in papers)


def test_a_recorded_retraction_is_flagged_and_a_correction_is_not(recordings):
    names = ("work_retracted.json", "work_with_correction.json")
    assert [crossref.read_work((recordings / "crossref" / name).read_bytes()).retracted for name in names] == [
        True,
        None,
    ]


@pytest.mark.parametrize(
    ("question", "name"),
    [
        (crossref.look_up, "crossref/work_404.txt"),
        (datacite.look_up, "datacite/doi_404.json"),
        (openalex.look_up, "openalex/work_404_html.html"),
        (semantic_scholar.look_up, "semantic_scholar/paper_404_real_doi.json"),
        (semantic_scholar.by_title, "semantic_scholar/match_404.json"),
    ],
)
def test_a_services_own_recorded_404_is_a_miss(workspace, arxiv, recordings, question, name):
    arxiv.fail(404, (recordings / name).read_bytes())
    assert not question(workspace, "10.5555/tea")
