from datetime import date

import pytest

from support.arxiv_server import error_feed
from support.scholarly_server import HOSTS, OUTAGES, ScholarlyServer
from viva.evidence.references.services import Services
from viva.sources.reference import Reference
from viva.workspace.ids import ArxivId
from viva.workspace.papers import Paper

TITLE = "Teapot Juggling with Imaginary Robots"
JOURNAL = "Journal of Imaginary Teapots"
INDEXES = {"Semantic Scholar", "OpenAlex"}


@pytest.fixture
def server(arxiv):
    return ScholarlyServer(arxiv)


@pytest.fixture
def services(workspace):
    return Services(workspace)


def cited(**fields):
    return Reference(**{"kind": "article", "title": TITLE, "venue": JOURNAL, "date": "2021"} | fields)


def test_an_id_that_arxiv_refuses_costs_only_itself(server, services):
    server.add(TITLE, arxiv="2101.00001")
    proper = server.arxiv.interfere
    server.arxiv.interfere = lambda request, answer: (
        (400, error_feed("bad id"), {}) if "tea/" in request.params.get("id_list", "") else proper(request, answer)
    )
    answers = services.by_arxiv([ArxivId("2101.00001", 3), ArxivId("tea/0101001"), ArxivId("2101.00002")])
    assert [(len(one.papers), bool(one.fault)) for one in answers.values()] == [(1, False), (0, True), (0, False)]


def test_datacite_stands_in_for_arxiv_but_its_miss_proves_nothing(server, services):
    server.add(TITLE, arxiv="2101.00001", comment="This paper has been withdrawn by the authors")
    server.outages = {"arXiv": "throttled"}
    found, missed = services.by_arxiv([ArxivId("2101.00001"), ArxivId("2101.00002")]).values()
    assert (found.source, found.papers[0].id, found.papers[0].withdrawn) == ("DataCite", "2101.00001", True)
    assert missed.fault


@pytest.mark.parametrize(
    ("agency", "source"),
    [("Crossref", "Crossref"), ("DataCite", "DataCite"), ("mEDRA", "doi.org"), ("Recordless", "OpenAlex")],
)
def test_a_doi_is_found_whatever_its_agency(server, services, agency, source):
    server.add(TITLE, doi="10.5555/tea", agency=agency)
    answer = services.by_doi("10.5555/tea")
    assert (answer.source, answer.papers[0].title, answer.papers[0].id) == (source, TITLE, "10.5555/tea")


def test_only_doi_org_can_say_that_a_doi_is_absent(server, services):
    server.add(TITLE, doi="10.5555/tea", agency="Recordless", indexes=())
    assert "exists" in services.by_doi("10.5555/tea").fault
    assert (services.by_doi("10.5555/no").papers, services.by_doi("10.5555/no").fault) == ([], None)
    server.outages = {"doi.org": "challenge 404"}
    assert services.by_doi("10.5555/no").fault


@pytest.mark.parametrize(
    ("fields", "holders"),
    [
        ({}, {"Crossref", *INDEXES}),
        ({"venue": "arXiv preprint"}, {"arXiv", *INDEXES}),
        ({"venue": "CoRR", "date": str(date.today().year)}, {"arXiv"}),
        ({"venue": "Journal of Machine Learning Research"}, INDEXES),
        ({"kind": "inproceedings", "venue": "NeurIPS"}, INDEXES),
        ({"kind": "inproceedings", "venue": "IEEE Conference on Teapots"}, {"Crossref", *INDEXES}),
        ({"kind": "inproceedings", "venue": "Workshop on Teapots"}, set()),
        ({"venue": "Teapot Labs", "url": "https://lab.example/tea"}, set()),
        ({"date": str(date.today().year)}, set()),
        ({"title": "On Tea"}, set()),
        *(({"kind": kind}, set()) for kind in ("book", "phdthesis", "techreport", "misc")),
    ],
)
def test_a_service_should_hold_only_what_it_covers_and_is_then_asked_first(services, fields, holders):
    answers = list(services.by_title(cited(**fields)))
    assert {answer.source for answer in answers if answer.should_hold} == holders
    assert {answer.source for answer in answers[: len(holders)]} == holders


def test_a_later_service_is_asked_only_when_needed(server, services):
    server.add(TITLE, doi="10.5555/tea")
    assert next(services.by_title(cited())).papers[0].title == TITLE
    assert len(server.arxiv.requests) == 1


def ask_everything(services, number):
    return [
        *services.by_title(cited(title=f"{TITLE} {number}")),
        *services.by_arxiv([ArxivId(f"2101.{number:05}")]).values(),
        services.by_doi(f"10.5555/{number}"),
    ]


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_failing_service_gives_faults_and_is_soon_left_alone(server, services, caplog, outage):
    server.fail(outage)
    answers = ask_everything(services, 0) + ask_everything(services, 1)
    asked = len(server.arxiv.requests)
    answers += [answer for number in range(2, 200) for answer in ask_everything(services, number)]
    assert all(answer.fault and not answer.papers for answer in answers)
    assert len(server.arxiv.requests) == asked
    assert sum(record.levelname == "WARNING" for record in caplog.records) == len(HOSTS)


def test_offline_gives_faults_in_silence(services, caplog):
    caplog.set_level("INFO")
    assert all("VIVA_OFFLINE" in answer.fault for answer in ask_everything(services, 1))
    assert not caplog.records


@pytest.mark.parametrize("outages", [{}, {"Crossref": "down"}])
def test_a_retraction_is_noticed_while_one_service_answers(server, services, outages):
    server.add(TITLE, doi="10.5555/bad", retracted=True)
    server.add(TITLE, doi="10.5555/good")
    server.outages = outages
    bad, good = (services.retraction(Paper(id="x", title=TITLE, doi=f"10.5555/{one}")) for one in ("bad", "good"))
    assert "retracted" in bad and good is None
